openapi: 3.1.0
info:
  title: demandpool
  summary: Pooled demand curves from purchase-task studies.
  version: 0.1.0
paths:
  /health:
    get:
      tags:
      - service
      summary: Health
      description: 200 once fits can be accepted. Needs no key.
      operationId: health
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                additionalProperties:
                  type: string
                type: object
                title: Response Health
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/datasets:
    post:
      tags:
      - datasets
      summary: Create Dataset
      description: Read a file of purchase-task answers, long or wide, in any supported format.
      operationId: create_dataset
      security:
      - HTTPBearer: []
      parameters:
      - name: name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          - type: 'null'
          description: Also names the study, if the file does not.
          title: Name
        description: Also names the study, if the file does not.
      - name: mapping
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: A Mapping, as JSON.
          examples:
          - '{"missing": [-99]}'
          title: Mapping
        description: A Mapping, as JSON.
      - name: saved_mapping
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          - type: 'null'
          description: A saved mapping's name. `mapping` overrides its fields.
          title: Saved Mapping
        description: A saved mapping's name. `mapping` overrides its fields.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Report, but store nothing.
          default: false
          title: Dry Run
        description: Report, but store nothing.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Intake'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '400':
          description: Bad Request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          description: After a dry run
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Intake'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DatasetJson'
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                name:
                  type: string
                mapping:
                  type: string
                  description: As JSON.
    get:
      tags:
      - datasets
      summary: List Datasets
      description: The lab's datasets, newest first.
      operationId: list_datasets
      security:
      - HTTPBearer: []
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: after
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
            exclusiveMaximum: 9223372036854775808
          - type: 'null'
          title: After
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_StoredDataset_'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/datasets/{dataset_id}:
    get:
      tags:
      - datasets
      summary: Read Stored Dataset
      description: A dataset's intake report.
      operationId: read_stored_dataset
      security:
      - HTTPBearer: []
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Dataset Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredDataset'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - datasets
      summary: Delete Dataset
      description: Delete a dataset with all its people. Unfinished fits of it are cancelled, and finished ones are marked.
      operationId: delete_dataset
      security:
      - HTTPBearer: []
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Dataset Id
      responses:
        '204':
          description: Successful Response
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/datasets/{dataset_id}/participants:
    get:
      tags:
      - datasets
      summary: List Participants
      description: Each person's observed indices and screening, once for each of their conditions.
      operationId: list_participants
      security:
      - HTTPBearer: []
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Dataset Id
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: after
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
            exclusiveMaximum: 9223372036854775808
          - type: 'null'
          title: After
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ParticipantReport_'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/mappings/{name}:
    put:
      tags:
      - mappings
      summary: Save Mapping
      description: Save a mapping for later uploads, in place of any with this name.
      operationId: save_mapping
      security:
      - HTTPBearer: []
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          examples:
          - smoking-survey
          title: Name
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Mapping'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedMapping'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '400':
          description: Bad Request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      tags:
      - mappings
      summary: Read Mapping
      description: One saved mapping.
      operationId: read_mapping
      security:
      - HTTPBearer: []
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          examples:
          - smoking-survey
          title: Name
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedMapping'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - mappings
      summary: Delete Mapping
      description: Delete a saved mapping. Datasets that were read with it stay as they are.
      operationId: delete_mapping
      security:
      - HTTPBearer: []
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          examples:
          - smoking-survey
          title: Name
      responses:
        '204':
          description: Successful Response
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/mappings:
    get:
      tags:
      - mappings
      summary: List Mappings
      description: The lab's saved mappings.
      operationId: list_mappings
      security:
      - HTTPBearer: []
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: after
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
            exclusiveMaximum: 9223372036854775808
          - type: 'null'
          title: After
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_SavedMapping_'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits:
    post:
      tags:
      - fits
      summary: Create Fit
      description: Queue a fit of one or more datasets, or a simulation study. What could only fail is refused at once.
      operationId: create_fit
      security:
      - HTTPBearer: []
      parameters:
      - name: prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the answer until the job ends, for up to N seconds (at most 600).'
          examples:
          - wait=120
          title: Prefer
        description: '`wait=N` holds the answer until the job ends, for up to N seconds (at most 600).'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FitRequest'
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '400':
          description: Bad Request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      tags:
      - fits
      summary: List Fits
      description: The lab's fits in every state, newest first.
      operationId: list_fits
      security:
      - HTTPBearer: []
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: after
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
            exclusiveMaximum: 9223372036854775808
          - type: 'null'
          title: After
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Job_'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}:
    delete:
      tags:
      - fits
      summary: Delete Fit
      description: Delete a fit and its results, stopping it if it is running.
      operationId: delete_fit
      security:
      - HTTPBearer: []
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Fit Id
      responses:
        '204':
          description: Successful Response
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      tags:
      - results
      summary: Read Fit
      description: Parameters, indices, diagnostics, the ledger and all that is needed to repeat the fit.
      operationId: read_fit
      security:
      - HTTPBearer: []
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Fit Id
      - name: allow_unconverged
        in: query
        required: false
        schema:
          type: boolean
          description: Serve the estimates of a fit that did not converge.
          default: false
          title: Allow Unconverged
        description: Serve the estimates of a fit that did not converge.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/DemandResult'
                - $ref: '#/components/schemas/SimulationResult'
                title: Response Read Fit
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/curves:
    get:
      tags:
      - results
      summary: Read Curves
      description: Demand curves with their intervals, at any prices and covariate values.
      operationId: read_curves
      security:
      - HTTPBearer: []
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Fit Id
      - name: allow_unconverged
        in: query
        required: false
        schema:
          type: boolean
          description: Serve the estimates of a fit that did not converge.
          default: false
          title: Allow Unconverged
        description: Serve the estimates of a fit that did not converge.
      - name: level
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - population
            - study
            - new_study
            type: string
          - type: 'null'
          description: By default, every level.
          title: Level
        description: By default, every level.
      - name: study
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          - type: 'null'
          description: By default, every study.
          title: Study
        description: By default, every study.
      - name: covariate
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          maxItems: 30
          description: '`name:value`, once for each covariate to fix.'
          examples:
          - - male:1
          default: []
          title: Covariate
        description: '`name:value`, once for each covariate to fix.'
      - name: price_list
        in: query
        required: false
        schema:
          type: array
          items:
            type: number
            maximum: 1000000000000.0
            minimum: 0
          maxItems: 500
          description: 'Under the hazard form: the questionnaire, by commas. By default the study''s, or the commonest.'
          default: []
          title: Price List
        description: 'Under the hazard form: the questionnaire, by commas. By default the study''s, or the commonest.'
      - name: prices
        in: query
        required: false
        schema:
          type: array
          items:
            type: number
            maximum: 1000000000000.0
            minimum: 0
          maxItems: 500
          description: Separated by commas. By default, those asked.
          examples:
          - - 0
            - 0.5
            - 1
          default: []
          title: Prices
        description: Separated by commas. By default, those asked.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CurvesAnswer'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/indices:
    get:
      tags:
      - results
      summary: Read Indices
      description: Intensity, alpha, Pmax, Omax, breakpoint and the rest, at any covariate values.
      operationId: read_indices
      security:
      - HTTPBearer: []
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Fit Id
      - name: allow_unconverged
        in: query
        required: false
        schema:
          type: boolean
          description: Serve the estimates of a fit that did not converge.
          default: false
          title: Allow Unconverged
        description: Serve the estimates of a fit that did not converge.
      - name: level
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - population
            - study
            - new_study
            type: string
          - type: 'null'
          description: By default, every level.
          title: Level
        description: By default, every level.
      - name: study
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          - type: 'null'
          description: By default, every study.
          title: Study
        description: By default, every study.
      - name: covariate
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          maxItems: 30
          description: '`name:value`, once for each covariate to fix.'
          examples:
          - - male:1
          default: []
          title: Covariate
        description: '`name:value`, once for each covariate to fix.'
      - name: price_list
        in: query
        required: false
        schema:
          type: array
          items:
            type: number
            maximum: 1000000000000.0
            minimum: 0
          maxItems: 500
          description: 'Under the hazard form: the questionnaire, by commas. By default the study''s, or the commonest.'
          default: []
          title: Price List
        description: 'Under the hazard form: the questionnaire, by commas. By default the study''s, or the commonest.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IndicesAnswer'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/draws:
    get:
      tags:
      - results
      summary: Read Draws
      description: Every draw, as a NetCDF file that ArviZ opens.
      operationId: read_draws
      security:
      - HTTPBearer: []
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Fit Id
      - name: allow_unconverged
        in: query
        required: false
        schema:
          type: boolean
          description: Serve the estimates of a fit that did not converge.
          default: false
          title: Allow Unconverged
        description: Serve the estimates of a fit that did not converge.
      responses:
        '200':
          description: Successful Response
          content:
            application/x-netcdf: {}
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/participants/left-out:
    get:
      tags:
      - results
      summary: List Left Out
      description: 'The ledger person by person: whose answers were left out, and why.'
      operationId: list_left_out
      security:
      - HTTPBearer: []
      parameters:
      - name: fit_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Fit Id
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: after
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
            exclusiveMaximum: 9223372036854775808
          - type: 'null'
          title: After
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Exclusion_'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}:
    get:
      tags:
      - jobs
      summary: Read Job
      description: A job's status, stage and percent.
      operationId: read_job
      security:
      - HTTPBearer: []
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Job Id
      - name: prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=N` holds the answer until the job ends, for up to N seconds (at most 600).'
          examples:
          - wait=120
          title: Prefer
        description: '`wait=N` holds the answer until the job ends, for up to N seconds (at most 600).'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/cancel:
    post:
      tags:
      - jobs
      summary: Cancel Job
      description: Stop a job. One that has already ended stays as it is.
      operationId: cancel_job
      security:
      - HTTPBearer: []
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Job Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '401':
          description: Unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not Found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: Service Unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    DatasetJson:
      additionalProperties: false
      description: 'A table as JSON, long or wide: one object per row.'
      properties:
        name:
          anyOf:
          - maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          default: null
          title: Name
        mapping:
          $ref: '#/components/schemas/Mapping'
          default:
            id: null
            study: null
            study_name: null
            price: null
            quantity: null
            prices: null
            conditions: null
            missing: []
            decimal: null
            sheet: null
            keep: []
            drop: []
            units:
              commodity: null
              currency: null
              price_factor: 1.0
              quantity_factor: 1.0
              time_frame: null
              unit: null
        rows:
          examples:
          - - id: '007'
              price: 0
              quantity: 20
              study: clinic
            - id: '007'
              price: 1
              quantity: 10
              study: clinic
            - id: '007'
              price: 2
              quantity: 0
              study: clinic
          items:
            additionalProperties:
              anyOf:
              - type: number
              - type: string
              - type: boolean
              - type: 'null'
            type: object
          title: Rows
          type: array
      required:
      - rows
      title: DatasetJson
      type: object
    Diagnostics:
      properties:
        converged:
          type: boolean
          title: Converged
        problems:
          items:
            type: string
          type: array
          title: Problems
        max_r_hat:
          anyOf:
          - type: number
          - type: 'null'
          title: Max R Hat
        min_ess_bulk:
          anyOf:
          - type: number
          - type: 'null'
          title: Min Ess Bulk
        min_ess_tail:
          anyOf:
          - type: number
          - type: 'null'
          title: Min Ess Tail
        divergences:
          type: integer
          title: Divergences
        chains:
          type: integer
          title: Chains
        draws:
          type: integer
          title: Draws
          description: Over all chains.
        method:
          type: string
          enum:
          - collapsed
          - direct
          title: Method
          description: Whether person effects were integrated out or sampled.
        integration:
          anyOf:
          - $ref: '#/components/schemas/Integration'
          - type: 'null'
          description: Null where they were sampled.
      type: object
      required:
      - converged
      - problems
      - max_r_hat
      - min_ess_bulk
      - min_ess_tail
      - divergences
      - chains
      - draws
      - method
      - integration
      title: Diagnostics
    Integration:
      properties:
        passed:
          type: boolean
          title: Passed
        log_weight_sd:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Weight Sd
          description: Bounds the error of any posterior mean, in posterior SDs.
        draws_checked:
          type: integer
          title: Draws Checked
        nodes:
          type: integer
          title: Nodes
        participants_summed:
          type: integer
          title: Participants Summed
          description: The others enter through a quadratic; the check covers everyone.
      type: object
      required:
      - passed
      - log_weight_sd
      - draws_checked
      - nodes
      - participants_summed
      title: Integration
      description: How far the likelihood that was sampled is from the exact one, over the draws.
    Mapping:
      properties:
        id:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Id
          description: The column that tells people apart.
        study:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Study
          description: The column that tells studies apart.
        study_name:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Study Name
          description: Makes the whole file one study with this name.
        price:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Price
          description: In a long file, the column of prices.
        quantity:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Quantity
          description: In a long file, the column of answers.
        prices:
          anyOf:
          - anyOf:
            - patternProperties:
                ^[^\x00]*$:
                  type: number
                  maximum: 1000000000000.0
                  minimum: 0.0
              propertyNames:
                maxLength: 1000
                minLength: 1
              type: object
            - items:
                type: number
                maximum: 1000000000000.0
                minimum: 0.0
              type: array
            maxLength: 2000
          - type: 'null'
          title: Prices
          description: 'In a wide file, the price of each column: by name, or as a list in the file''s order. In a long file,
            the price that each label in the price column stands for.'
        conditions:
          anyOf:
          - items:
              type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
            type: array
            maxItems: 2000
          - type: 'null'
          title: Conditions
          description: Columns that tell one person's repeated tasks apart.
        missing:
          items:
            anyOf:
            - type: number
            - type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
          type: array
          maxItems: 100
          title: Missing
          description: Codes that mean blank, such as -99.
          default: []
        decimal:
          anyOf:
          - type: string
            enum:
            - .
            - ','
          - type: 'null'
          title: Decimal
        sheet:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Sheet
        keep:
          items:
            type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          type: array
          maxItems: 2000
          title: Keep
          description: Columns to store although they look identifying.
          default: []
        drop:
          items:
            type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          type: array
          maxItems: 2000
          title: Drop
          description: Columns to leave out.
          default: []
        units:
          $ref: '#/components/schemas/Units'
          default:
            price_factor: 1.0
            quantity_factor: 1.0
      additionalProperties: false
      type: object
      title: Mapping
      description: How to read a file. Whatever is left out is worked out from the file.
    Problem:
      properties:
        type:
          type: string
          title: Type
        title:
          type: string
          title: Title
        detail:
          type: string
          title: Detail
        status:
          anyOf:
          - type: integer
          - type: 'null'
          title: Status
        row:
          anyOf:
          - type: integer
          - type: 'null'
          title: Row
          description: As the file numbers it.
        column:
          anyOf:
          - type: string
          - type: 'null'
          title: Column
        field:
          anyOf:
          - type: string
          - type: 'null'
          title: Field
          description: A path into the request, such as spec.covariates.0.
        diagnostics:
          anyOf:
          - $ref: '#/components/schemas/Diagnostics'
          - $ref: '#/components/schemas/Verdict'
          - type: 'null'
          title: Diagnostics
          description: For a fit that did not converge.
      type: object
      required:
      - type
      - title
      - detail
      title: Problem
    Units:
      properties:
        commodity:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Commodity
        unit:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Unit
        currency:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Currency
        time_frame:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Time Frame
        price_factor:
          type: number
          maximum: 1000000000000.0
          exclusiveMinimum: 0.0
          title: Price Factor
          description: Every price is multiplied by this as it is read.
          default: 1
        quantity_factor:
          type: number
          maximum: 1000000000000.0
          exclusiveMinimum: 0.0
          title: Quantity Factor
          description: Every answer is multiplied by this as it is read.
          default: 1
      additionalProperties: false
      type: object
      title: Units
      description: What the numbers measure, once the file's own have been multiplied by the two factors.
    Verdict:
      properties:
        converged:
          type: boolean
          title: Converged
        problems:
          items:
            type: string
          type: array
          title: Problems
      type: object
      required:
      - converged
      - problems
      title: Verdict
    Band:
      properties:
        median:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Median
        lower:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Lower
        upper:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Upper
      type: object
      required:
      - median
      - lower
      - upper
      title: Band
    Chain:
      properties:
        log_sd_c:
          anyOf:
          - $ref: '#/components/schemas/Normal'
          - type: 'null'
        log_sd_b:
          anyOf:
          - $ref: '#/components/schemas/Normal'
          - type: 'null'
        log_sd_a:
          anyOf:
          - $ref: '#/components/schemas/Normal'
          - type: 'null'
          description: Under the hazard form; the breakpoint form fixes it at 0.
        b_on_c:
          anyOf:
          - $ref: '#/components/schemas/Normal'
          - type: 'null'
        a_on_c:
          anyOf:
          - $ref: '#/components/schemas/Normal'
          - type: 'null'
        a_on_b:
          anyOf:
          - $ref: '#/components/schemas/Normal'
          - type: 'null'
      additionalProperties: false
      type: object
      title: Chain
      description: 'Normal priors on the person effects as regressions: c, then b given c, then a given both.'
    Counts:
      properties:
        participants:
          type: integer
          title: Participants
        answers:
          type: integer
          title: Answers
      type: object
      required:
      - participants
      - answers
      title: Counts
    Covariate:
      properties:
        name:
          type: string
          maxLength: 1000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Name
        column:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Column
          description: The column to read, if not `name`.
        when:
          anyOf:
          - $ref: '#/components/schemas/Match'
          - type: number
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - items:
              anyOf:
              - type: number
              - type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
            type: array
          - type: 'null'
          description: Makes the covariate 1 where the column matches, else 0.
        categorical:
          type: boolean
          title: Categorical
          description: Treat numbers as codes for groups.
          default: false
        reference:
          anyOf:
          - type: number
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Reference
          description: The level others are compared with; by default the commonest.
        'on':
          items:
            type: string
            enum:
            - stopping
            - intensity
            - alpha
          type: array
          minItems: 1
          title: 'On'
          default:
          - stopping
          - intensity
          - alpha
      additionalProperties: false
      type: object
      required:
      - name
      title: Covariate
    Curves:
      properties:
        level:
          type: string
          enum:
          - population
          - study
          - new_study
          title: Level
        study:
          anyOf:
          - type: string
          - type: 'null'
          title: Study
        setting:
          $ref: '#/components/schemas/Setting'
        prices:
          items:
            type: number
          type: array
          title: Prices
        beyond_prices:
          items:
            type: boolean
          type: array
          title: Beyond Prices
          description: Which prices lie outside those asked.
        consumption:
          anyOf:
          - $ref: '#/components/schemas/Band'
          - type: 'null'
          description: Of a typical person who still buys; so too the next two.
        expenditure:
          anyOf:
          - $ref: '#/components/schemas/Band'
          - type: 'null'
        elasticity:
          anyOf:
          - $ref: '#/components/schemas/Band'
          - type: 'null'
        stopped:
          anyOf:
          - $ref: '#/components/schemas/Band'
          - type: 'null'
          description: The share of people who have stopped by this price.
        mean_consumption:
          anyOf:
          - $ref: '#/components/schemas/Band'
          - type: 'null'
          description: Per person, counting those who have stopped as 0.
        mean_expenditure:
          anyOf:
          - $ref: '#/components/schemas/Band'
          - type: 'null'
        market_elasticity:
          anyOf:
          - $ref: '#/components/schemas/Band'
          - type: 'null'
          description: 'Of mean_consumption: the sum of the next two.'
        market_elasticity_stopping:
          anyOf:
          - $ref: '#/components/schemas/Band'
          - type: 'null'
        market_elasticity_buying_less:
          anyOf:
          - $ref: '#/components/schemas/Band'
          - type: 'null'
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why some or all curves are null.
      type: object
      required:
      - level
      - study
      - setting
      - prices
      - beyond_prices
      title: Curves
    CurvesAnswer:
      properties:
        curves:
          items:
            $ref: '#/components/schemas/Curves'
          type: array
          title: Curves
      type: object
      required:
      - curves
      title: CurvesAnswer
    DemandResult:
      properties:
        kind:
          type: string
          const: demand
          title: Kind
          default: demand
        parameters:
          items:
            $ref: '#/components/schemas/ParameterEstimate'
          type: array
          title: Parameters
        indices:
          items:
            $ref: '#/components/schemas/IndexEstimate'
          type: array
          title: Indices
        subgroups:
          items:
            $ref: '#/components/schemas/IndexEstimate'
          type: array
          title: Subgroups
          description: The population's typical person, for each combination of the categorical covariates.
        dic:
          $ref: '#/components/schemas/Dic'
        diagnostics:
          $ref: '#/components/schemas/Diagnostics'
        notes:
          items:
            type: string
          type: array
          title: Notes
        studies:
          items:
            $ref: '#/components/schemas/Study'
          type: array
          title: Studies
        covariate_centres:
          additionalProperties:
            type: number
          type: object
          title: Covariate Centres
          description: Intercepts are at these values and at reference levels.
        units:
          additionalProperties:
            type: string
          type: object
          title: Units
        ledger:
          $ref: '#/components/schemas/Ledger'
        spec:
          $ref: '#/components/schemas/DemandSpec'
          description: With every default filled in.
        seed:
          type: integer
          title: Seed
        data_hash:
          type: string
          title: Data Hash
        versions:
          additionalProperties:
            type: string
          type: object
          title: Versions
      type: object
      required:
      - parameters
      - indices
      - subgroups
      - dic
      - diagnostics
      - notes
      - studies
      - covariate_centres
      - units
      - ledger
      - spec
      - seed
      - data_hash
      - versions
      title: DemandResult
    DemandSpec:
      properties:
        cessation:
          type: string
          enum:
          - breakpoint
          - hazard
          title: Cessation
          description: A latent price at which each person stops, or a logistic hazard per price step.
          default: breakpoint
        alpha_link:
          type: string
          enum:
          - log
          - identity
          title: Alpha Link
          description: The scale on which alpha is normal.
          default: log
        delta_link:
          type: string
          enum:
          - log
          - identity
          title: Delta Link
          description: The scale on which delta is normal.
          default: log
        preset:
          type: string
          enum:
          - default
          - published
          title: Preset
          default: default
        standardise_covariates:
          type: boolean
          title: Standardise Covariates
          description: Centre numeric ones, and state their priors per SD.
          default: true
        price_shift:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Price Shift
          description: s in log(price + s); by default the lowest positive price.
        knots:
          anyOf:
          - items:
              type: number
              maximum: 1000000000000.0
              exclusiveMinimum: 0.0
            type: array
            maxItems: 8
          - type: 'null'
          title: Knots
          description: Prices at which the stopping curve bends.
        reference_price:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            minimum: 0.0
          - type: 'null'
          title: Reference Price
          description: The price at which `beta0` is the stopping function. The published hazard has none.
        kind:
          type: string
          const: demand
          title: Kind
          default: demand
        seed:
          type: integer
          exclusiveMaximum: 4294967296.0
          minimum: 0.0
          title: Seed
          default: 1
        covariates:
          items:
            anyOf:
            - type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
            - $ref: '#/components/schemas/Covariate'
          type: array
          maxItems: 30
          title: Covariates
          default: []
        where:
          patternProperties:
            ^[^\x00]*$:
              anyOf:
              - $ref: '#/components/schemas/Match'
              - type: number
              - type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
              - items:
                  anyOf:
                  - type: number
                  - type: string
                    maxLength: 1000
                    minLength: 1
                    pattern: ^[^\x00]*$
                type: array
          propertyNames:
            maxLength: 1000
            minLength: 1
          type: object
          maxProperties: 30
          title: Where
          description: Keep only the rows that match.
          default: {}
        max_price:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Max Price
          description: Leave out answers at higher prices.
        screening:
          type: string
          enum:
          - flag
          - exclude
          title: Screening
          description: What to do with unsystematic responders.
          default: flag
        after_first_zero:
          type: string
          enum:
          - drop_answers
          - exclude_person
          - stop_after_last_purchase
          title: After First Zero
          default: drop_answers
        delta_by_study:
          type: boolean
          title: Delta By Study
          default: false
        priors:
          $ref: '#/components/schemas/Priors'
          default: {}
        interval:
          type: number
          maximum: 0.999
          minimum: 0.5
          title: Interval
          description: The probability within equal-tailed intervals.
          default: 0.95
        sampler:
          $ref: '#/components/schemas/Sampler'
          default:
            method: auto
            chains: 4
            draws: 500
            max_draws: 10000
        deadline_seconds:
          type: number
          maximum: 86400.0
          minimum: 1.0
          title: Deadline Seconds
          description: Counted from the start of the work.
          default: 1800
      additionalProperties: false
      type: object
      title: DemandSpec
      description: A hierarchical fit of the two-part demand model. Every field has a default.
    Design:
      properties:
        cessation:
          type: string
          enum:
          - breakpoint
          - hazard
          title: Cessation
          description: A latent price at which each person stops, or a logistic hazard per price step.
          default: breakpoint
        alpha_link:
          type: string
          enum:
          - log
          - identity
          title: Alpha Link
          description: The scale on which alpha is normal.
          default: log
        delta_link:
          type: string
          enum:
          - log
          - identity
          title: Delta Link
          description: The scale on which delta is normal.
          default: log
        preset:
          type: string
          enum:
          - default
          - published
          title: Preset
          default: default
        standardise_covariates:
          type: boolean
          title: Standardise Covariates
          description: Centre numeric ones, and state their priors per SD.
          default: true
        price_shift:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Price Shift
          description: s in log(price + s); by default the lowest positive price.
        knots:
          anyOf:
          - items:
              type: number
              maximum: 1000000000000.0
              exclusiveMinimum: 0.0
            type: array
            maxItems: 8
          - type: 'null'
          title: Knots
          description: Prices at which the stopping curve bends.
        reference_price:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            minimum: 0.0
          - type: 'null'
          title: Reference Price
          description: The price at which `beta0` is the stopping function. The published hazard has none.
        studies:
          items:
            $ref: '#/components/schemas/TrueStudy'
          type: array
          maxItems: 1000
          minItems: 1
          title: Studies
        covariates:
          items:
            $ref: '#/components/schemas/TrueCovariate'
          type: array
          maxItems: 30
          title: Covariates
          default: []
        delta_by_study:
          type: boolean
          title: Delta By Study
          default: false
        whole_numbers:
          type: boolean
          title: Whole Numbers
          description: Round purchases, to no less than 1, as people do.
          default: false
      additionalProperties: false
      type: object
      required:
      - studies
      title: Design
    Dic:
      properties:
        dic:
          anyOf:
          - type: number
          - type: 'null'
          title: Dic
        mean_deviance:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean Deviance
        effective_parameters:
          anyOf:
          - type: number
          - type: 'null'
          title: Effective Parameters
      type: object
      required:
      - dic
      - mean_deviance
      - effective_parameters
      title: Dic
      description: The deviance information criterion, on the likelihood with the person effects integrated out.
    DroppedColumn:
      properties:
        column:
          type: string
          title: Column
        reason:
          type: string
          title: Reason
      type: object
      required:
      - column
      - reason
      title: DroppedColumn
    Exclusion:
      properties:
        study:
          type: string
          title: Study
        id:
          type: string
          title: Id
        reason:
          type: string
          title: Reason
        answers:
          type: integer
          title: Answers
        participant_left_out:
          type: boolean
          title: Participant Left Out
      type: object
      required:
      - study
      - id
      - reason
      - answers
      - participant_left_out
      title: Exclusion
      description: Answers of one person that were left out for one reason.
    Figure:
      properties:
        value:
          type: number
          title: Value
        error:
          type: number
          title: Error
          description: Its Monte Carlo standard error.
      type: object
      required:
      - value
      - error
      title: Figure
    FitRequest:
      properties:
        datasets:
          items:
            type: string
            format: uuid
          type: array
          maxItems: 200
          title: Datasets
          description: None for a simulation study.
          default: []
        spec:
          oneOf:
          - $ref: '#/components/schemas/DemandSpec'
          - $ref: '#/components/schemas/SimulationSpec'
          title: Spec
      additionalProperties: false
      type: object
      title: FitRequest
      examples:
      - datasets:
        - 3fa85f64-5717-4562-b3fc-2c963f66afa6
        spec:
          covariates:
          - male
          max_price: 5
    HalfNormal:
      properties:
        scale:
          type: number
          maximum: 1000000000000.0
          minimum: 1.0e-12
          title: Scale
      additionalProperties: false
      type: object
      required:
      - scale
      title: HalfNormal
    IndexEstimate:
      properties:
        name:
          type: string
          title: Name
        label:
          type: string
          title: Label
          description: The meaning, in plain words.
        study:
          anyOf:
          - type: string
          - type: 'null'
          title: Study
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
        sd:
          anyOf:
          - type: number
          - type: 'null'
          title: Sd
        median:
          anyOf:
          - type: number
          - type: 'null'
          title: Median
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        level:
          type: string
          enum:
          - population
          - study
          - new_study
          title: Level
        defined_share:
          type: number
          title: Defined Share
          description: The share of draws in which it exists. Under 0.95 the estimate is null.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the estimate is null.
        beyond_prices:
          type: boolean
          title: Beyond Prices
          description: The estimate rests on prices that were not asked.
          default: false
        stopped_at_pmax:
          anyOf:
          - $ref: '#/components/schemas/Summary'
          - type: 'null'
          description: 'For pmax: the share of people who have stopped by then.'
        setting:
          $ref: '#/components/schemas/Setting'
      type: object
      required:
      - name
      - label
      - level
      - defined_share
      - setting
      title: IndexEstimate
    IndicesAnswer:
      properties:
        indices:
          items:
            $ref: '#/components/schemas/IndexEstimate'
          type: array
          title: Indices
      type: object
      required:
      - indices
      title: IndicesAnswer
    Intake:
      properties:
        id:
          anyOf:
          - type: string
            format: uuid
          - type: 'null'
          title: Id
          description: Null after a dry run.
        report:
          $ref: '#/components/schemas/Report'
      type: object
      required:
      - id
      - report
      title: Intake
    InverseWishart:
      properties:
        df:
          type: number
          maximum: 1000000.0
          exclusiveMinimum: 2.0
          title: Df
        scale:
          items:
            items:
              type: number
              maximum: 1000000000000.0
              minimum: -1000000000000.0
            type: array
            maxItems: 3
            minItems: 3
          type: array
          maxItems: 3
          minItems: 3
          title: Scale
      additionalProperties: false
      type: object
      required:
      - df
      - scale
      title: InverseWishart
    Job:
      properties:
        id:
          type: string
          format: uuid
          title: Id
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - unconverged
          - failed
          - cancelled
          title: Status
        progress:
          $ref: '#/components/schemas/JobProgress'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
        kind:
          type: string
          title: Kind
        datasets:
          items:
            type: string
            format: uuid
          type: array
          title: Datasets
        data_deleted:
          type: boolean
          title: Data Deleted
          description: One of its datasets has since been deleted.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        result:
          anyOf:
          - type: string
          - type: 'null'
          title: Result
          description: Where the result is, once there is one.
      type: object
      required:
      - id
      - status
      - progress
      - error
      - kind
      - datasets
      - data_deleted
      - created_at
      - started_at
      - finished_at
      - result
      title: Job
    JobProgress:
      properties:
        stage:
          type: string
          title: Stage
        percent:
          type: number
          title: Percent
      type: object
      required:
      - stage
      - percent
      title: JobProgress
    Ledger:
      properties:
        sent:
          $ref: '#/components/schemas/Counts'
        used:
          $ref: '#/components/schemas/Counts'
        left_out:
          items:
            $ref: '#/components/schemas/LeftOut'
          type: array
          title: Left Out
      type: object
      required:
      - sent
      - used
      - left_out
      title: Ledger
      description: What was sent is what was used plus all that was left out.
    LeftOut:
      properties:
        participants:
          type: integer
          title: Participants
        answers:
          type: integer
          title: Answers
        reason:
          type: string
          title: Reason
      type: object
      required:
      - participants
      - answers
      - reason
      title: LeftOut
      description: '`participants` counts only those who are wholly out of the fit.'
    LogNormal:
      properties:
        log_mean:
          type: number
          maximum: 30.0
          minimum: -30.0
          title: Log Mean
        log_sd:
          type: number
          maximum: 1000000000000.0
          minimum: 1.0e-12
          title: Log Sd
      additionalProperties: false
      type: object
      required:
      - log_mean
      - log_sd
      title: LogNormal
    Match:
      properties:
        one_of:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
            type: array
            maxItems: 1000
            minItems: 1
          - type: 'null'
          title: One Of
        at_least:
          anyOf:
          - type: number
          - type: 'null'
          title: At Least
        at_most:
          anyOf:
          - type: number
          - type: 'null'
          title: At Most
        above:
          anyOf:
          - type: number
          - type: 'null'
          title: Above
        below:
          anyOf:
          - type: number
          - type: 'null'
          title: Below
      additionalProperties: false
      type: object
      title: Match
      description: A test of a column's value. Every bound that is given must hold, and a blank meets none.
    Normal:
      properties:
        mean:
          type: number
          maximum: 1000000000000.0
          minimum: -1000000000000.0
          title: Mean
          default: 0
        sd:
          type: number
          maximum: 1000000000000.0
          minimum: 1.0e-12
          title: Sd
      additionalProperties: false
      type: object
      required:
      - sd
      title: Normal
    Page_Exclusion_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Exclusion'
          type: array
          title: Items
        next:
          anyOf:
          - type: integer
          - type: 'null'
          title: Next
          description: Send as `after` for the next page; null on the last.
      type: object
      required:
      - items
      - next
      title: Page[Exclusion]
    Page_Job_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Job'
          type: array
          title: Items
        next:
          anyOf:
          - type: integer
          - type: 'null'
          title: Next
          description: Send as `after` for the next page; null on the last.
      type: object
      required:
      - items
      - next
      title: Page[Job]
    Page_ParticipantReport_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ParticipantReport'
          type: array
          title: Items
        next:
          anyOf:
          - type: integer
          - type: 'null'
          title: Next
          description: Send as `after` for the next page; null on the last.
      type: object
      required:
      - items
      - next
      title: Page[ParticipantReport]
    Page_SavedMapping_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/SavedMapping'
          type: array
          title: Items
        next:
          anyOf:
          - type: integer
          - type: 'null'
          title: Next
          description: Send as `after` for the next page; null on the last.
      type: object
      required:
      - items
      - next
      title: Page[SavedMapping]
    Page_StoredDataset_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/StoredDataset'
          type: array
          title: Items
        next:
          anyOf:
          - type: integer
          - type: 'null'
          title: Next
          description: Send as `after` for the next page; null on the last.
      type: object
      required:
      - items
      - next
      title: Page[StoredDataset]
    ParameterEstimate:
      properties:
        name:
          type: string
          title: Name
        label:
          type: string
          title: Label
          description: The meaning, in plain words.
        study:
          anyOf:
          - type: string
          - type: 'null'
          title: Study
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
        sd:
          anyOf:
          - type: number
          - type: 'null'
          title: Sd
        median:
          anyOf:
          - type: number
          - type: 'null'
          title: Median
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
        ess_bulk:
          anyOf:
          - type: number
          - type: 'null'
          title: Ess Bulk
        ess_tail:
          anyOf:
          - type: number
          - type: 'null'
          title: Ess Tail
        r_hat:
          anyOf:
          - type: number
          - type: 'null'
          title: R Hat
      type: object
      required:
      - name
      - label
      - ess_bulk
      - ess_tail
      - r_hat
      title: ParameterEstimate
    ParticipantReport:
      properties:
        study:
          type: string
          title: Study
        id:
          type: string
          title: Id
        condition:
          anyOf:
          - additionalProperties:
              anyOf:
              - type: number
              - type: string
              - type: 'null'
            type: object
          - type: 'null'
          title: Condition
        n_prices:
          type: integer
          title: N Prices
        intensity:
          anyOf:
          - type: number
          - type: 'null'
          title: Intensity
          description: The answer at the lowest price answered.
        bp0:
          anyOf:
          - type: number
          - type: 'null'
          title: Bp0
          description: The price after the last purchase.
        bp1:
          anyOf:
          - type: number
          - type: 'null'
          title: Bp1
          description: The highest price with a purchase.
        omax:
          anyOf:
          - type: number
          - type: 'null'
          title: Omax
        pmax:
          anyOf:
          - type: number
          - type: 'null'
          title: Pmax
        auc:
          anyOf:
          - type: number
          - type: 'null'
          title: Auc
          description: Area under the curve, as a share of price range times largest answer.
        trend:
          anyOf:
          - type: number
          - type: 'null'
          title: Trend
        bounces:
          anyOf:
          - type: integer
          - type: 'null'
          title: Bounces
        bounce:
          anyOf:
          - type: number
          - type: 'null'
          title: Bounce
        reversals:
          anyOf:
          - type: integer
          - type: 'null'
          title: Reversals
        passes_trend:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Passes Trend
        passes_bounce:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Passes Bounce
        passes_reversals:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Passes Reversals
        systematic:
          type: boolean
          title: Systematic
        extreme_answers:
          type: integer
          title: Extreme Answers
      type: object
      required:
      - study
      - id
      - condition
      - n_prices
      - intensity
      - bp0
      - bp1
      - omax
      - pmax
      - auc
      - trend
      - bounces
      - bounce
      - reversals
      - passes_trend
      - passes_bounce
      - passes_reversals
      - systematic
      - extreme_answers
      title: ParticipantReport
    Performance:
      properties:
        name:
          type: string
          title: Name
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
        label:
          type: string
          title: Label
        replicates:
          type: integer
          title: Replicates
          description: Those with an estimate, converged or not.
        'true':
          anyOf:
          - type: number
          - type: 'null'
          title: 'True'
          description: Null where it differs between replicates.
        mean:
          $ref: '#/components/schemas/Figure'
          description: Of the posterior means.
        bias:
          $ref: '#/components/schemas/Figure'
        relative_bias:
          anyOf:
          - $ref: '#/components/schemas/Figure'
          - type: 'null'
          description: Bias over the true value.
        posterior_sd:
          $ref: '#/components/schemas/Figure'
        empirical_sd:
          type: number
          title: Empirical Sd
          description: Of the posterior mean's error.
        coverage:
          $ref: '#/components/schemas/Figure'
        power:
          anyOf:
          - $ref: '#/components/schemas/Figure'
          - type: 'null'
          description: 'For a covariate''s effect: the share of intervals that exclude 0.'
        calibration_p:
          anyOf:
          - type: number
          - type: 'null'
          title: Calibration P
          description: 'Under `calibrate`: a Kolmogorov-Smirnov test of uniform ranks.'
      type: object
      required:
      - name
      - term
      - label
      - replicates
      - 'true'
      - mean
      - bias
      - relative_bias
      - posterior_sd
      - empirical_sd
      - coverage
      - power
      - calibration_p
      title: Performance
    Priors:
      properties:
        beta0:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Beta0
        log_slope:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Log Slope
          description: Of each segment, under the breakpoint form.
        beta10:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Beta10
          description: The first slope, under the hazard form.
        beta11:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Beta11
          description: The change of slope at each knot, under the hazard form.
        log_q0:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Log Q0
        log_alpha0:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Log Alpha0
        alpha0:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Alpha0
        log_delta:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Log Delta
        delta:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Delta
        beta_x:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Beta X
          description: Per SD, where covariates are standardised; so too the next two.
        gamma_x:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Gamma X
        alpha_x:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Alpha X
        sigma:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/LogNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Sigma
        covariance:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Chain'
            - $ref: '#/components/schemas/InverseWishart'
          - type: 'null'
          title: Covariance
        tau_beta0:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/HalfNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Tau Beta0
        tau_log_slope:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/HalfNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Tau Log Slope
        tau_beta10:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/HalfNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Tau Beta10
        tau_beta11:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/HalfNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Tau Beta11
        tau_log_q0:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/HalfNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Tau Log Q0
        tau_log_alpha0:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/HalfNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Tau Log Alpha0
        tau_alpha0:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/HalfNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Tau Alpha0
        tau_log_delta:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/HalfNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Tau Log Delta
        tau_delta:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/HalfNormal'
            - $ref: '#/components/schemas/UniformFromZero'
          - type: 'null'
          title: Tau Delta
      additionalProperties: false
      type: object
      title: Priors
      description: Whatever is left out comes from the preset.
    Reading:
      properties:
        name:
          type: string
          title: Name
        format:
          type: string
          title: Format
        encoding:
          anyOf:
          - type: string
          - type: 'null'
          title: Encoding
        separator:
          anyOf:
          - type: string
          - type: 'null'
          title: Separator
        header_row:
          anyOf:
          - type: integer
          - type: 'null'
          title: Header Row
        layout:
          type: string
          enum:
          - long
          - wide
          title: Layout
        mapping:
          $ref: '#/components/schemas/Mapping'
          description: With what was worked out filled in; it can be saved and used again.
        covariates:
          additionalProperties:
            type: string
            enum:
            - numeric
            - categorical
          type: object
          title: Covariates
        dropped_columns:
          items:
            $ref: '#/components/schemas/DroppedColumn'
          type: array
          title: Dropped Columns
          description: These are not stored.
        notes:
          items:
            type: string
          type: array
          title: Notes
      type: object
      required:
      - name
      - format
      - header_row
      - layout
      - mapping
      - covariates
      - dropped_columns
      - notes
      title: Reading
      description: How the file was read.
    ReplicateCounts:
      properties:
        converged:
          type: integer
          title: Converged
          default: 0
        unconverged:
          type: integer
          title: Unconverged
          description: These count in every figure, since leaving them out could flatter it.
          default: 0
        failed:
          type: integer
          title: Failed
          description: These gave no draws.
          default: 0
        sampled_directly:
          type: integer
          title: Sampled Directly
          default: 0
      type: object
      title: ReplicateCounts
    Report:
      properties:
        read:
          $ref: '#/components/schemas/Reading'
        studies:
          items:
            $ref: '#/components/schemas/StudyReport'
          type: array
          title: Studies
        conditions:
          additionalProperties:
            items:
              anyOf:
              - type: number
              - type: string
            type: array
          type: object
          title: Conditions
        warnings:
          items:
            type: string
          type: array
          title: Warnings
      type: object
      required:
      - read
      - studies
      - conditions
      - warnings
      title: Report
    Sampler:
      properties:
        method:
          type: string
          enum:
          - auto
          - direct
          title: Method
          description: '`auto` integrates the person effects out, and samples them directly only where that fails.'
          default: auto
        chains:
          type: integer
          maximum: 16.0
          minimum: 2.0
          title: Chains
          default: 4
        draws:
          type: integer
          maximum: 10000.0
          minimum: 50.0
          title: Draws
          description: Per chain, to begin with.
          default: 500
        max_draws:
          type: integer
          maximum: 10000.0
          minimum: 50.0
          title: Max Draws
          description: Per chain, when more are needed to converge.
          default: 10000
      additionalProperties: false
      type: object
      title: Sampler
    SavedMapping:
      properties:
        name:
          type: string
          title: Name
        mapping:
          $ref: '#/components/schemas/Mapping'
      type: object
      required:
      - name
      - mapping
      title: SavedMapping
    Setback:
      properties:
        replicate:
          type: integer
          title: Replicate
        status:
          type: string
          enum:
          - unconverged
          - failed
          title: Status
        problems:
          items:
            type: string
          type: array
          title: Problems
      type: object
      required:
      - replicate
      - status
      - problems
      title: Setback
    Setting:
      properties:
        given:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
          type: object
          title: Given
          description: Fixed by the request, for everyone.
        typical:
          additionalProperties:
            type: number
          type: object
          title: Typical
          description: Each term's value for the typical person; a level's is its share.
        averaged_over:
          type: string
          title: Averaged Over
          description: Whose covariates, where none are given, averages over people use.
        beyond_sample:
          items:
            type: string
          type: array
          title: Beyond Sample
          description: Given covariates whose values lie outside the sample's range.
        price_list:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          title: Price List
          description: 'Under the hazard form: the questionnaire that people stop on.'
      type: object
      required:
      - given
      - typical
      - averaged_over
      - beyond_sample
      title: Setting
      description: The covariate values that a curve or an index is for.
    SimulationResult:
      properties:
        kind:
          type: string
          const: simulation
          title: Kind
          default: simulation
        performance:
          items:
            $ref: '#/components/schemas/Performance'
          type: array
          title: Performance
        replicates:
          $ref: '#/components/schemas/ReplicateCounts'
        setbacks:
          items:
            $ref: '#/components/schemas/Setback'
          type: array
          title: Setbacks
        diagnostics:
          $ref: '#/components/schemas/Verdict'
          description: A study has converged if 90% of its replicates have.
        spec:
          $ref: '#/components/schemas/SimulationSpec'
        seed:
          type: integer
          title: Seed
        versions:
          additionalProperties:
            type: string
          type: object
          title: Versions
      type: object
      required:
      - performance
      - replicates
      - setbacks
      - diagnostics
      - spec
      - seed
      - versions
      title: SimulationResult
    SimulationSpec:
      properties:
        kind:
          type: string
          const: simulation
          title: Kind
          default: simulation
        truth:
          anyOf:
          - $ref: '#/components/schemas/Truth'
          - type: 'null'
        calibrate:
          anyOf:
          - $ref: '#/components/schemas/Design'
          - type: 'null'
          description: 'Instead of `truth`: draw new true values from the priors each time.'
        replicates:
          type: integer
          maximum: 5000.0
          minimum: 2.0
          title: Replicates
          default: 100
        seed:
          type: integer
          exclusiveMaximum: 4294967296.0
          minimum: 0.0
          title: Seed
          default: 1
        priors:
          $ref: '#/components/schemas/Priors'
          default: {}
        interval:
          type: number
          maximum: 0.999
          minimum: 0.5
          title: Interval
          default: 0.95
        sampler:
          $ref: '#/components/schemas/Sampler'
          default:
            method: auto
            chains: 4
            draws: 500
            max_draws: 10000
        replicate_seconds:
          type: number
          maximum: 86400.0
          minimum: 1.0
          title: Replicate Seconds
          description: The deadline of each fit.
          default: 1800
        deadline_seconds:
          type: number
          maximum: 604800.0
          minimum: 1.0
          title: Deadline Seconds
          default: 86400
      additionalProperties: false
      type: object
      title: SimulationSpec
      description: Simulate data many times, fit each with the model that made it, and compare with the true values.
    StoredDataset:
      properties:
        id:
          type: string
          format: uuid
          title: Id
        name:
          type: string
          title: Name
        created_at:
          type: string
          format: date-time
          title: Created At
        digest:
          type: string
          title: Digest
          description: A hash of the content, the same for any layout or order of the file.
        report:
          $ref: '#/components/schemas/Report'
      type: object
      required:
      - id
      - name
      - created_at
      - digest
      - report
      title: StoredDataset
    Study:
      properties:
        name:
          type: string
          title: Name
        participants:
          type: integer
          title: Participants
        prices:
          items:
            type: number
          type: array
          title: Prices
        price_list:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          title: Price List
          description: 'Under the hazard form: its commonest questionnaire.'
      type: object
      required:
      - name
      - participants
      - prices
      title: Study
    StudyReport:
      properties:
        study:
          type: string
          title: Study
        participants:
          type: integer
          title: Participants
        series:
          type: integer
          title: Series
          description: One per person and condition. The counts of screening are of these.
        prices:
          items:
            type: number
          type: array
          title: Prices
        answers:
          type: integer
          title: Answers
          description: Blanks included.
        blanks:
          type: integer
          title: Blanks
        zero_share:
          anyOf:
          - type: number
          - type: 'null'
          title: Zero Share
        purchases_after_first_zero:
          type: integer
          title: Purchases After First Zero
        systematic:
          type: integer
          title: Systematic
          description: How many pass all three screening criteria.
        fail_trend:
          type: integer
          title: Fail Trend
        fail_bounce:
          type: integer
          title: Fail Bounce
        fail_reversals:
          type: integer
          title: Fail Reversals
        extreme_above:
          anyOf:
          - type: number
          - type: 'null'
          title: Extreme Above
          description: Ten times the study's median positive intensity.
        extreme_answers:
          type: integer
          title: Extreme Answers
      type: object
      required:
      - study
      - participants
      - series
      - prices
      - answers
      - blanks
      - zero_share
      - purchases_after_first_zero
      - systematic
      - fail_trend
      - fail_bounce
      - fail_reversals
      - extreme_above
      - extreme_answers
      title: StudyReport
    Summary:
      properties:
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
        sd:
          anyOf:
          - type: number
          - type: 'null'
          title: Sd
        median:
          anyOf:
          - type: number
          - type: 'null'
          title: Median
        lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Lower
        upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Upper
      type: object
      title: Summary
    TrueCovariate:
      properties:
        name:
          type: string
          maxLength: 1000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Name
        share:
          anyOf:
          - type: number
            exclusiveMaximum: 1.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Share
        mean:
          type: number
          maximum: 1000000.0
          minimum: -1000000.0
          title: Mean
          default: 0
        sd:
          type: number
          maximum: 1000000000000.0
          exclusiveMinimum: 0.0
          title: Sd
          default: 1
        beta_x:
          type: number
          maximum: 1000000.0
          minimum: -1000000.0
          title: Beta X
          default: 0
        gamma_x:
          type: number
          maximum: 1000000.0
          minimum: -1000000.0
          title: Gamma X
          default: 0
        alpha_x:
          type: number
          maximum: 1000000.0
          minimum: -1000000.0
          title: Alpha X
          default: 0
      additionalProperties: false
      type: object
      required:
      - name
      title: TrueCovariate
      description: An indicator if `share` is given, and otherwise normal.
    TrueStudy:
      properties:
        name:
          type: string
          maxLength: 1000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Name
        participants:
          type: integer
          minimum: 1.0
          title: Participants
        prices:
          items:
            type: number
            maximum: 1000000000000.0
            minimum: 0.0
          type: array
          maxItems: 500
          minItems: 2
          title: Prices
        copies:
          type: integer
          maximum: 1000.0
          minimum: 1.0
          title: Copies
          description: How many such studies; several are numbered from 1.
          default: 1
      additionalProperties: false
      type: object
      required:
      - name
      - participants
      - prices
      title: TrueStudy
    Truth:
      properties:
        cessation:
          type: string
          enum:
          - breakpoint
          - hazard
          title: Cessation
          description: A latent price at which each person stops, or a logistic hazard per price step.
          default: breakpoint
        alpha_link:
          type: string
          enum:
          - log
          - identity
          title: Alpha Link
          description: The scale on which alpha is normal.
          default: log
        delta_link:
          type: string
          enum:
          - log
          - identity
          title: Delta Link
          description: The scale on which delta is normal.
          default: log
        preset:
          type: string
          enum:
          - default
          - published
          title: Preset
          default: default
        standardise_covariates:
          type: boolean
          title: Standardise Covariates
          description: Centre numeric ones, and state their priors per SD.
          default: true
        price_shift:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Price Shift
          description: s in log(price + s); by default the lowest positive price.
        knots:
          anyOf:
          - items:
              type: number
              maximum: 1000000000000.0
              exclusiveMinimum: 0.0
            type: array
            maxItems: 8
          - type: 'null'
          title: Knots
          description: Prices at which the stopping curve bends.
        reference_price:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            minimum: 0.0
          - type: 'null'
          title: Reference Price
          description: The price at which `beta0` is the stopping function. The published hazard has none.
        studies:
          items:
            $ref: '#/components/schemas/TrueStudy'
          type: array
          maxItems: 1000
          minItems: 1
          title: Studies
        covariates:
          items:
            $ref: '#/components/schemas/TrueCovariate'
          type: array
          maxItems: 30
          title: Covariates
          default: []
        delta_by_study:
          type: boolean
          title: Delta By Study
          default: false
        whole_numbers:
          type: boolean
          title: Whole Numbers
          description: Round purchases, to no less than 1, as people do.
          default: false
        seed:
          type: integer
          minimum: 0.0
          title: Seed
          default: 1
        values:
          patternProperties:
            ^[^\x00]*$:
              type: number
              maximum: 1000000.0
              minimum: -1000000.0
          propertyNames:
            maxLength: 1000
            minLength: 1
          type: object
          title: Values
          description: Population values, named as a fit names them. Between-study SDs and covariances default to 0.
      additionalProperties: false
      type: object
      required:
      - studies
      - values
      title: Truth
    Uniform:
      properties:
        lower:
          type: number
          maximum: 1000000000000.0
          minimum: -1000000000000.0
          title: Lower
          default: 0
        upper:
          type: number
          maximum: 1000000000000.0
          minimum: -1000000000000.0
          title: Upper
      additionalProperties: false
      type: object
      required:
      - upper
      title: Uniform
    UniformFromZero:
      properties:
        upper:
          type: number
          maximum: 1000000000000.0
          minimum: 1.0e-12
          title: Upper
      additionalProperties: false
      type: object
      required:
      - upper
      title: UniformFromZero
  securitySchemes:
    HTTPBearer:
      type: http
      scheme: bearer
