openapi: 3.1.0
info:
  title: demandpool
  summary: Pooled demand curves from purchase-task studies.
  version: 0.2.0
paths:
  /health:
    get:
      tags:
      - service
      summary: Health
      description: 'Readiness: 200 once fits can be accepted. Needs no key.'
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
  /health/live:
    get:
      tags:
      - service
      summary: Live
      description: 'Liveness: 200 while this process answers, whatever Postgres and Redis do. Needs no key.'
      operationId: live
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                additionalProperties:
                  type: string
                type: object
                title: Response Live
  /metrics:
    get:
      tags:
      - service
      summary: Metrics
      description: For Prometheus. They name no lab.
      operationId: metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain: {}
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
        '429':
          description: Too Many Requests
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
      security:
      - HTTPBearer: []
  /v1/datasets:
    post:
      tags:
      - datasets
      summary: Create Dataset
      description: Read a file of purchase-task answers, long or wide, or a plain table, in any supported format.
      operationId: create_dataset
      security:
      - HTTPBearer: []
      parameters:
      - name: kind
        in: query
        required: false
        schema:
          enum:
          - purchase_task
          - table
          type: string
          description: '`table` has one row per observation, for the combined model.'
          default: purchase_task
          title: Kind
        description: '`table` has one row per observation, for the combined model.'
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
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[!-~]{1,200}$
          - type: 'null'
          description: Any text of your own. A retry with the same one makes nothing new.
          title: Idempotency-Key
        description: Any text of your own. A retry with the same one makes nothing new.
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
      description: The lab's datasets and those lent to it, newest first.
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
        '429':
          description: Too Many Requests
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
        '429':
          description: Too Many Requests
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
      summary: Delete Participant
      description: Delete all that concerns one person. Unfinished fits of them are cancelled, and finished ones are marked.
      operationId: delete_participant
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
      - name: id
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 1000
          pattern: ^[^\x00]*$
          title: Id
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
          description: Needed where several studies have this id.
          title: Study
        description: Needed where several studies have this id.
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
  /v1/datasets/{dataset_id}/shares/{lab_name}:
    put:
      tags:
      - datasets
      summary: Share Dataset
      description: Let another lab pool this dataset in its demand fits. It sees the report, and never a participant's rows.
      operationId: share_dataset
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
      - name: lab_name
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          title: Lab Name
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
      summary: Unshare Dataset
      description: Stop lending it. That lab's unfinished fits of it are cancelled, and finished ones stay.
      operationId: unshare_dataset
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
      - name: lab_name
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          title: Lab Name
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits:
    post:
      tags:
      - fits
      summary: Create Fit
      description: Queue a job of any kind, or find an identical one. What could only fail is refused at once.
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
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[!-~]{1,200}$
          - type: 'null'
          description: Any text of your own. A retry with the same one makes nothing new.
          title: Idempotency-Key
        description: Any text of your own. A retry with the same one makes nothing new.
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '404':
          description: Not Found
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
        '429':
          description: Too Many Requests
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
      description: Parameters, indices, checks, diagnostics, the ledger and all that is needed to repeat the fit.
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
                - $ref: '#/components/schemas/TwoStepResult'
                - $ref: '#/components/schemas/SensitivityResult'
                - $ref: '#/components/schemas/ClassicResult'
                - $ref: '#/components/schemas/CombinedResult'
                - $ref: '#/components/schemas/SimulationResult'
                title: Response Read Fit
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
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
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
  /v1/comparisons:
    get:
      tags:
      - results
      summary: Compare Fits
      description: Rank fits of the same answers by leave-one-participant-out cross-validation, with DIC beside it.
      operationId: compare_fits
      security:
      - HTTPBearer: []
      parameters:
      - name: allow_unconverged
        in: query
        required: false
        schema:
          type: boolean
          description: Serve the estimates of a fit that did not converge.
          default: false
          title: Allow Unconverged
        description: Serve the estimates of a fit that did not converge.
      - name: fit
        in: query
        required: true
        schema:
          type: array
          items:
            type: string
            format: uuid
          minItems: 2
          maxItems: 20
          description: Once for each demand fit.
          title: Fit
        description: Once for each demand fit.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ranking'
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
  /v1/fits/{fit_id}/curves:
    get:
      tags:
      - results
      summary: Read Curves
      description: Demand curves with their intervals, at any prices and covariate values. By default, at every level.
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
          title: Level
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
          title: Study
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
      - name: curve
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          maxItems: 9
          description: Compute only these; the rest are null.
          examples:
          - - consumption
          default: []
          title: Curve
        description: Compute only these; the rest are null.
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
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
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
      description: Intensity, alpha, Pmax, Omax, breakpoint and the rest, at any covariate values. By default, at every level.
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
          title: Level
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
          title: Study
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
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/forest:
    get:
      tags:
      - results
      summary: Read Forest
      description: One parameter or index in each study, in the population, and predicted for a new study.
      operationId: read_forest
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
      - name: name
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 1000
          pattern: ^[^\x00]*$
          description: An index, or a parameter that each study has.
          examples:
          - omax
          title: Name
        description: An index, or a parameter that each study has.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Forest'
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/contrast:
    get:
      tags:
      - results
      summary: Read Contrast
      description: The difference and the ratio of an index or a curve between two studies or covariate settings.
      operationId: read_contrast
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
          title: Level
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
          title: Study
      - name: name
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 1000
          pattern: ^[^\x00]*$
          description: An index or a curve.
          examples:
          - intensity
          title: Name
        description: An index or a curve.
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
          description: For a curve; separated by commas.
          default: []
          title: Prices
        description: For a curve; separated by commas.
      - name: versus_level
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
          title: Versus Level
      - name: versus_study
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Versus Study
      - name: versus_covariate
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
          examples:
          - - male:0
          default: []
          title: Versus Covariate
      - name: difference_above
        in: query
        required: false
        schema:
          type: number
          description: The value that the difference's probability is of exceeding.
          default: 0
          title: Difference Above
        description: The value that the difference's probability is of exceeding.
      - name: ratio_above
        in: query
        required: false
        schema:
          type: number
          default: 1
          title: Ratio Above
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Contrast'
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/groups:
    get:
      tags:
      - results
      summary: Read Groups
      description: Every level's indices, and the difference and the ratio for each pair of levels.
      operationId: read_groups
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
          title: Level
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
          title: Study
      - name: by
        in: query
        required: true
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          minItems: 1
          maxItems: 2
          description: A categorical or two-valued covariate. Give it twice, or as `arm:visit`, for two.
          examples:
          - - male
          title: By
        description: A categorical or two-valued covariate. Give it twice, or as `arm:visit`, for two.
      - name: name
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          maxItems: 11
          description: Compute only these indices.
          default: []
          title: Name
        description: Compute only these indices.
      - name: pairs
        in: query
        required: false
        schema:
          enum:
          - all
          - first
          type: string
          description: '`first` compares each level with only the first.'
          default: all
          title: Pairs
        description: '`first` compares each level with only the first.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GroupsAnswer'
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/scenarios:
    get:
      tags:
      - results
      summary: Read Scenarios
      description: What a change of price would do, and the price that would cut consumption by a given share.
      operationId: read_scenarios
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
          title: Level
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
          title: Study
      - name: from_price
        in: query
        required: true
        schema:
          type: number
          maximum: 1000000000000.0
          minimum: 0
          examples:
          - 0.5
          title: From Price
      - name: to_price
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            minimum: 0
          - type: 'null'
          examples:
          - 1
          title: To Price
      - name: cut
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
          - type: 'null'
          description: Find the price that cuts consumption by this share.
          title: Cut
        description: Find the price that cuts consumption by this share.
      - name: by
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          - type: 'null'
          description: 'A categorical or two-valued covariate: one scenario for each level.'
          title: By
        description: 'A categorical or two-valued covariate: one scenario for each level.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScenariosAnswer'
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/descriptives:
    get:
      tags:
      - results
      summary: Read Descriptives
      description: The mean, SD, median and share of zeros of the answers or the observed indices, by study and group.
      operationId: read_descriptives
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
      - name: of
        in: query
        required: false
        schema:
          enum:
          - prices
          - indices
          type: string
          description: The answers at each price, or observed indices.
          default: prices
          title: Of
        description: The answers at each price, or observed indices.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/AnswersAtPrices'
                - $ref: '#/components/schemas/ObservedIndices'
                title: Response Read Descriptives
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/participants:
    get:
      tags:
      - participants
      summary: List Estimates
      description: Each of the lab's own people in a demand, classic or combined fit, once for each of their conditions.
      operationId: list_estimates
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
          title: Study
      - name: id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Id
      - name: outlying
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Outlying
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
          description: 'For a demand fit: add curves, for up to 100 people a page.'
          default: []
          title: Prices
        description: 'For a demand fit: add curves, for up to 100 people a page.'
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - csv
          type: string
          description: A CSV holds everyone, in one page.
          default: json
          title: Format
        description: A CSV holds everyone, in one page.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Union_PersonEstimate__ClassicPerson__SubjectEstimate__'
            text/csv: {}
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/participants/left-out:
    get:
      tags:
      - participants
      summary: List Left Out
      description: 'The ledger task by task: whose answers were left out, and why.'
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
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/scores:
    post:
      tags:
      - participants
      summary: Score
      description: Estimates for new people, with no refit. Nothing is stored.
      operationId: score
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
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/NewPeople'
              - $ref: '#/components/schemas/SubjectRows'
              title: Sent
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/Scores'
                - $ref: '#/components/schemas/SubjectScores'
                title: Response Score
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '413':
          description: Request Entity Too Large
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
  /v1/fits/{fit_id}/figures:
    get:
      tags:
      - figures and reports
      summary: Read Figures
      description: The figures that this fit has, and the options that each takes.
      operationId: read_figures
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
                $ref: '#/components/schemas/Figures'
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
  /v1/fits/{fit_id}/figures/{figure}:
    get:
      tags:
      - figures and reports
      summary: Read Figure
      description: 'A figure: as a Vega-Lite spec that holds its own data, or as a file.'
      operationId: read_figure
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
      - name: figure
        in: path
        required: true
        schema:
          type: string
          maxLength: 100
          examples:
          - consumption
          title: Figure
      - name: allow_unconverged
        in: query
        required: false
        schema:
          type: boolean
          description: Serve the estimates of a fit that did not converge.
          default: false
          title: Allow Unconverged
        description: Serve the estimates of a fit that did not converge.
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - svg
          - png
          - pdf
          type: string
          description: '`json` is a Vega-Lite spec.'
          default: json
          title: Format
        description: '`json` is a Vega-Lite spec.'
      - name: dpi
        in: query
        required: false
        schema:
          type: integer
          maximum: 600
          minimum: 72
          description: Of a PNG.
          default: 300
          title: Dpi
        description: Of a PNG.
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
          title: Level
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
          title: Study
      - name: width
        in: query
        required: false
        schema:
          type: integer
          maximum: 1600
          minimum: 300
          description: 'In pixels, at 96 to the inch: 640 is two journal columns.'
          default: 640
          title: Width
        description: 'In pixels, at 96 to the inch: 640 is two journal columns.'
      - name: notes
        in: query
        required: false
        schema:
          type: boolean
          description: Print the notes under the figure. The spec's `usermeta` always has them.
          default: true
          title: Notes
        description: Print the notes under the figure. The spec's `usermeta` always has them.
      - name: by
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          - type: 'null'
          description: 'A categorical or two-valued covariate: a curve for each level.'
          title: By
        description: 'A categorical or two-valued covariate: a curve for each level.'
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
          description: The parameter or index that a forest plot shows.
          title: Name
        description: The parameter or index that a forest plot shows.
      - name: scale
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - linear
            - log
            type: string
          - type: 'null'
          description: Of the values. By default, log for consumption.
          title: Scale
        description: Of the values. By default, log for consumption.
      - name: max_price
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            exclusiveMinimum: 0
          - type: 'null'
          description: Where the price axis ends. By default at the top one asked, or before few still buy.
          title: Max Price
        description: Where the price axis ends. By default at the top one asked, or before few still buy.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                title: Response Read Figure
            image/svg+xml: {}
            image/png: {}
            application/pdf: {}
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/participants/figures/{figure}:
    get:
      tags:
      - figures and reports
      summary: Read Participants Figure
      description: 'A figure of the lab''s own people.


        A demand fit has `consumption` and `expenditure` for one person, and `estimates` and `shrinkage` for all. A combined

        fit has `estimates`, `conjugate` and `residuals`, and a classic one `estimates`.'
      operationId: read_participants_figure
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
      - name: figure
        in: path
        required: true
        schema:
          type: string
          maxLength: 100
          examples:
          - consumption
          title: Figure
      - name: allow_unconverged
        in: query
        required: false
        schema:
          type: boolean
          description: Serve the estimates of a fit that did not converge.
          default: false
          title: Allow Unconverged
        description: Serve the estimates of a fit that did not converge.
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - svg
          - png
          - pdf
          type: string
          description: '`json` is a Vega-Lite spec.'
          default: json
          title: Format
        description: '`json` is a Vega-Lite spec.'
      - name: dpi
        in: query
        required: false
        schema:
          type: integer
          maximum: 600
          minimum: 72
          description: Of a PNG.
          default: 300
          title: Dpi
        description: Of a PNG.
      - name: width
        in: query
        required: false
        schema:
          type: integer
          maximum: 1600
          minimum: 300
          description: 'In pixels, at 96 to the inch: 640 is two journal columns.'
          default: 640
          title: Width
        description: 'In pixels, at 96 to the inch: 640 is two journal columns.'
      - name: notes
        in: query
        required: false
        schema:
          type: boolean
          description: Print the notes under the figure. The spec's `usermeta` always has them.
          default: true
          title: Notes
        description: Print the notes under the figure. The spec's `usermeta` always has them.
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
          title: Study
      - name: id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 1000
            pattern: ^[^\x00]*$
          - type: 'null'
          description: For one person's curve.
          title: Id
        description: For one person's curve.
      - name: condition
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
          description: '`name:value`, to choose among a person''s tasks.'
          default: []
          title: Condition
        description: '`name:value`, to choose among a person''s tasks.'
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
          description: The index to show.
          title: Name
        description: The index to show.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                title: Response Read Participants Figure
            image/svg+xml: {}
            image/png: {}
            application/pdf: {}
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/datasets/{dataset_id}/observed:
    get:
      tags:
      - figures and reports
      summary: Read Observed
      description: A figure of each study's observed demand, before any fit.
      operationId: read_observed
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
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - svg
          - png
          - pdf
          type: string
          description: '`json` is a Vega-Lite spec.'
          default: json
          title: Format
        description: '`json` is a Vega-Lite spec.'
      - name: dpi
        in: query
        required: false
        schema:
          type: integer
          maximum: 600
          minimum: 72
          description: Of a PNG.
          default: 300
          title: Dpi
        description: Of a PNG.
      - name: width
        in: query
        required: false
        schema:
          type: integer
          maximum: 1600
          minimum: 300
          description: 'In pixels, at 96 to the inch: 640 is two journal columns.'
          default: 640
          title: Width
        description: 'In pixels, at 96 to the inch: 640 is two journal columns.'
      - name: notes
        in: query
        required: false
        schema:
          type: boolean
          description: Print the notes under the figure. The spec's `usermeta` always has them.
          default: true
          title: Notes
        description: Print the notes under the figure. The spec's `usermeta` always has them.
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
          description: One to pick out from the others.
          title: Study
        description: One to pick out from the others.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                title: Response Read Observed
            image/svg+xml: {}
            image/png: {}
            application/pdf: {}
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
        '429':
          description: Too Many Requests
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
        '413':
          description: Request Entity Too Large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/fits/{fit_id}/tables:
    get:
      tags:
      - figures and reports
      summary: Read Tables
      description: 'All of this fit''s tables: as the report prints them, or as one workbook.'
      operationId: read_tables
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
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - xlsx
          type: string
          default: json
          title: Format
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tables'
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
  /v1/fits/{fit_id}/tables/{table}:
    get:
      tags:
      - figures and reports
      summary: Read Table
      description: One table. As CSV or xlsx, its numbers are not rounded.
      operationId: read_table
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
      - name: table
        in: path
        required: true
        schema:
          type: string
          maxLength: 100
          examples:
          - indices
          title: Table
      - name: allow_unconverged
        in: query
        required: false
        schema:
          type: boolean
          description: Serve the estimates of a fit that did not converge.
          default: false
          title: Allow Unconverged
        description: Serve the estimates of a fit that did not converge.
      - name: format
        in: query
        required: false
        schema:
          enum:
          - csv
          - xlsx
          - json
          type: string
          description: '`json` is rounded, as in the report.'
          default: csv
          title: Format
        description: '`json` is rounded, as in the report.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TableText'
            text/csv: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
  /v1/fits/{fit_id}/report:
    get:
      tags:
      - figures and reports
      summary: Read Report
      description: 'One self-contained page: the sample, tables, figures, diagnostics in plain words and a methods paragraph.'
      operationId: read_report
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
      - name: format
        in: query
        required: false
        schema:
          enum:
          - html
          - json
          type: string
          description: '`json` has its words and tables, and names its figures.'
          default: html
          title: Format
        description: '`json` has its words and tables, and names its figures.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Outline'
            text/html: {}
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
  /v1/fits/{fit_id}/bundle:
    get:
      tags:
      - figures and reports
      summary: Read Bundle
      description: The spec, data hash, seed, versions and draws. `demandpool fit FILE --spec bundle.zip` repeats the fit.
      operationId: read_bundle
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
            application/zip: {}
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
        '429':
          description: Too Many Requests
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
        '409':
          description: Conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '304':
          description: If-None-Match held this answer's ETag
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
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: Too Many Requests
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
        '422':
          description: Unprocessable Entity
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/keys:
    post:
      tags:
      - keys
      summary: Create Key
      description: Make a key for this lab.
      operationId: create_key
      security:
      - HTTPBearer: []
      parameters:
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[!-~]{1,200}$
          - type: 'null'
          description: Any text of your own. A retry with the same one makes nothing new.
          title: Idempotency-Key
        description: Any text of your own. A retry with the same one makes nothing new.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/KeyRequest'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewKey'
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
        '409':
          description: Conflict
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
      - keys
      summary: List Keys
      description: The lab's keys, without their secrets.
      operationId: list_keys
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
                $ref: '#/components/schemas/Page_StoredKey_'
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/keys/{key_id}:
    delete:
      tags:
      - keys
      summary: Revoke Key
      description: Revoke a key for good.
      operationId: revoke_key
      security:
      - HTTPBearer: []
      parameters:
      - name: key_id
        in: path
        required: true
        schema:
          type: string
          format: uuid
          title: Key Id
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
        '429':
          description: Too Many Requests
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
        '403':
          description: Forbidden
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
            layout: null
            id: null
            study: null
            study_name: null
            price: null
            quantity: null
            prices: null
            tasks: null
            product: null
            conditions: null
            repeats: null
            missing: []
            real: []
            encoding: null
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
          description: The most that any one person has.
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
        layout:
          anyOf:
          - type: string
            enum:
            - long
            - wide
            - prices_down
          - type: 'null'
          title: Layout
          description: A row per answer; a row per person; or a row per price, with a column per subject.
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
          description: The column of prices, unless the file is wide.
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
          - patternProperties:
              ^[^\x00]*$:
                anyOf:
                - type: number
                  maximum: 1000000000000.0
                  minimum: 0.0
                - type: string
            propertyNames:
              maxLength: 1000
              minLength: 1
            type: object
          - items:
              anyOf:
              - type: number
                maximum: 1000000000000.0
                minimum: 0.0
              - type: string
            type: array
          - type: string
          - type: 'null'
          title: Prices
          description: 'In a wide file, the price of each column: by name, or as a list in the file''s order. In a long file,
            the price that each label in the price column stands for.'
        tasks:
          anyOf:
          - patternProperties:
              ^[^\x00]*$:
                anyOf:
                - patternProperties:
                    ^[^\x00]*$:
                      anyOf:
                      - type: number
                        maximum: 1000000000000.0
                        minimum: 0.0
                      - type: string
                  propertyNames:
                    maxLength: 1000
                    minLength: 1
                  type: object
                - items:
                    type: string
                    maxLength: 1000
                    minLength: 1
                    pattern: ^[^\x00]*$
                  type: array
                  maxItems: 2000
                - type: string
                  maxLength: 1000
                  minLength: 1
                  pattern: ^[^\x00]*$
            propertyNames:
              maxLength: 1000
              minLength: 1
            type: object
            maxProperties: 100
          - type: 'null'
          title: Tasks
          description: 'Tasks that lie side by side in a wide file, which become conditions. For each: the price of each of
            its columns, a list of its columns, or how their names begin.'
        product:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - items:
              type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
            type: array
            maxItems: 100
            minItems: 1
          - type: 'null'
          title: Product
          description: The column that says which product was bought; or a list with a column for each product.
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
        repeats:
          anyOf:
          - type: string
            const: mean
          - type: 'null'
          title: Repeats
          description: What to do with several answers at one price.
        missing:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
            type: array
          - type: number
          - type: string
          title: Missing
          description: Codes that mean blank, such as -99.
          default: []
        real:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
            type: array
          - type: number
          - type: string
          title: Real
          description: Numbers such as 999 that look like codes for a blank, but are true values.
          default: []
        encoding:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Encoding
          examples:
          - cp1250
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
    Agreement:
      properties:
        effect:
          type: string
          title: Effect
        count:
          type: integer
          title: Count
        correlation:
          anyOf:
          - type: number
          - type: 'null'
          title: Correlation
        rms_difference:
          type: number
          title: Rms Difference
        se_ratio:
          type: number
          title: Se Ratio
          description: The median of the empirical Bayes SE over the posterior SD.
        se_ratio_plug_in:
          type: number
          title: Se Ratio Plug In
          description: The same, for the SE that takes the parameters as known.
      type: object
      required:
      - effect
      - count
      - correlation
      - rms_difference
      - se_ratio
      - se_ratio_plug_in
      title: Agreement
      description: Empirical Bayes against full Bayes, over all subjects or all observations.
    AnswersAtPrices:
      properties:
        rows:
          items:
            $ref: '#/components/schemas/AtPrice'
          type: array
          title: Rows
      type: object
      required:
      - rows
      title: AnswersAtPrices
    AtPrice:
      properties:
        study:
          anyOf:
          - type: string
          - type: 'null'
          title: Study
          description: Null for all studies together.
        covariate:
          anyOf:
          - type: string
          - type: 'null'
          title: Covariate
        level:
          anyOf:
          - type: string
          - type: 'null'
          title: Level
        people:
          type: integer
          title: People
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
          description: Null where it could show what a few people bought; so too the next two.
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
        zero_share:
          type: number
          title: Zero Share
        price:
          type: number
          title: Price
      type: object
      required:
      - people
      - mean
      - sd
      - median
      - zero_share
      - price
      title: AtPrice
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
    ChainCheck:
      properties:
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
      type: object
      required:
      - max_r_hat
      - min_ess_bulk
      - min_ess_tail
      - divergences
      - chains
      - draws
      title: ChainCheck
    Change:
      properties:
        before:
          $ref: '#/components/schemas/Summary'
        after:
          $ref: '#/components/schemas/Summary'
        difference:
          $ref: '#/components/schemas/Summary'
        relative:
          $ref: '#/components/schemas/Summary'
          description: The difference over the value before; null where that can be 0.
      type: object
      required:
      - before
      - after
      - difference
      - relative
      title: Change
    Changed:
      properties:
        reason:
          type: string
          title: Reason
        participants:
          type: integer
          title: Participants
        tasks:
          type: integer
          title: Tasks
        answers:
          type: integer
          title: Answers
      type: object
      required:
      - reason
      - participants
      - tasks
      - answers
      title: Changed
    Check:
      properties:
        passed:
          type: boolean
          title: Passed
        prices:
          items:
            type: number
          type: array
          title: Prices
        stopped:
          $ref: '#/components/schemas/CheckedCurve'
        consumption:
          $ref: '#/components/schemas/CheckedCurve'
          description: The geometric mean among those who still buy.
        mean_consumption:
          anyOf:
          - $ref: '#/components/schemas/CheckedCurve'
          - type: 'null'
          description: Per person, with zeros; null where only 1 to 4 buy. A normal alpha has no such mean.
        missed_steps:
          items:
            $ref: '#/components/schemas/MissedStep'
          type: array
          title: Missed Steps
          default: []
      type: object
      required:
      - passed
      - prices
      - stopped
      - consumption
      title: Check
    CheckedCurve:
      properties:
        people:
          items:
            type: integer
          type: array
          title: People
          description: Behind each point. Points with fewer than 5 are null.
        observed:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Observed
        predicted:
          $ref: '#/components/schemas/Band'
          description: For new samples of the same size, covariates and blanks.
        disagrees:
          items:
            type: boolean
          type: array
          title: Disagrees
          description: By more than chance, allowing for how many points there are.
      type: object
      required:
      - people
      - observed
      - predicted
      - disagrees
      title: CheckedCurve
    Checks:
      properties:
        passed:
          type: boolean
          title: Passed
        statements:
          items:
            type: string
          type: array
          title: Statements
        studies:
          items:
            $ref: '#/components/schemas/StudyCheck'
          type: array
          title: Studies
        together:
          anyOf:
          - $ref: '#/components/schemas/Check'
          - type: 'null'
          description: 'Of two or more studies: at each price, all those that asked it.'
        subgroups:
          items:
            $ref: '#/components/schemas/ObservedSubgroup'
          type: array
          title: Subgroups
      type: object
      required:
      - passed
      - statements
      - studies
      - together
      - subgroups
      title: Checks
    ClassicGroup:
      properties:
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
          description: Null for everyone.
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
          description: Null where the fit's tasks do not differ in one.
        method:
          type: string
          enum:
          - mean
          - pooled
          title: Method
        participants:
          type: integer
          title: Participants
        tasks:
          type: integer
          title: Tasks
        converged:
          type: boolean
          title: Converged
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no curve, or no Pmax.
        n:
          type: integer
          title: N
          description: The points fitted.
        q0:
          anyOf:
          - type: number
          - type: 'null'
          title: Q0
        q0_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Q0 Se
        q0_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Q0 Lower
        q0_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Q0 Upper
        alpha:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha
        alpha_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Se
        alpha_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Lower
        alpha_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Upper
        k:
          anyOf:
          - type: number
          - type: 'null'
          title: K
        k_se:
          anyOf:
          - type: number
          - type: 'null'
          title: K Se
          description: Where k is fitted for each.
        alpha_star:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Star
          description: 'Alpha freed of k: -alpha / ln(1 - 1 / (k ln 10)).'
        alpha_star_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Star Se
        r_squared:
          anyOf:
          - type: number
          - type: 'null'
          title: R Squared
        residual_squares:
          anyOf:
          - type: number
          - type: 'null'
          title: Residual Squares
        residual_sd:
          anyOf:
          - type: number
          - type: 'null'
          title: Residual Sd
        pmax:
          anyOf:
          - type: number
          - type: 'null'
          title: Pmax
          description: Exact, and never cut off at the top price.
        omax:
          anyOf:
          - type: number
          - type: 'null'
          title: Omax
        pmax_beyond_prices:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Pmax Beyond Prices
        pmax_approximate:
          anyOf:
          - type: number
          - type: 'null'
          title: Pmax Approximate
          description: Hursh's (0.083 k + 0.65) / (Q0 alpha k^1.5).
        omax_approximate:
          anyOf:
          - type: number
          - type: 'null'
          title: Omax Approximate
        essential_value:
          anyOf:
          - type: number
          - type: 'null'
          title: Essential Value
      type: object
      required:
      - group
      - condition
      - method
      - participants
      - tasks
      - converged
      - reason
      - n
      - q0
      - q0_se
      - q0_lower
      - q0_upper
      - alpha
      - alpha_se
      - alpha_lower
      - alpha_upper
      - k
      - k_se
      - alpha_star
      - alpha_star_se
      - r_squared
      - residual_squares
      - residual_sd
      - pmax
      - omax
      - pmax_beyond_prices
      - pmax_approximate
      - omax_approximate
      - essential_value
      title: ClassicGroup
    ClassicPerson:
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
        converged:
          type: boolean
          title: Converged
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no curve, or no Pmax.
        n:
          type: integer
          title: N
          description: The points fitted.
        q0:
          anyOf:
          - type: number
          - type: 'null'
          title: Q0
        q0_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Q0 Se
        q0_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Q0 Lower
        q0_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Q0 Upper
        alpha:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha
        alpha_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Se
        alpha_lower:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Lower
        alpha_upper:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Upper
        k:
          anyOf:
          - type: number
          - type: 'null'
          title: K
        k_se:
          anyOf:
          - type: number
          - type: 'null'
          title: K Se
          description: Where k is fitted for each.
        alpha_star:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Star
          description: 'Alpha freed of k: -alpha / ln(1 - 1 / (k ln 10)).'
        alpha_star_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Alpha Star Se
        r_squared:
          anyOf:
          - type: number
          - type: 'null'
          title: R Squared
        residual_squares:
          anyOf:
          - type: number
          - type: 'null'
          title: Residual Squares
        residual_sd:
          anyOf:
          - type: number
          - type: 'null'
          title: Residual Sd
        pmax:
          anyOf:
          - type: number
          - type: 'null'
          title: Pmax
          description: Exact, and never cut off at the top price.
        omax:
          anyOf:
          - type: number
          - type: 'null'
          title: Omax
        pmax_beyond_prices:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Pmax Beyond Prices
        pmax_approximate:
          anyOf:
          - type: number
          - type: 'null'
          title: Pmax Approximate
          description: Hursh's (0.083 k + 0.65) / (Q0 alpha k^1.5).
        omax_approximate:
          anyOf:
          - type: number
          - type: 'null'
          title: Omax Approximate
        essential_value:
          anyOf:
          - type: number
          - type: 'null'
          title: Essential Value
        observed:
          anyOf:
          - $ref: '#/components/schemas/Observed'
          - type: 'null'
          description: Null for a new person, and in fits from 0.2.
        covariates:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
            - type: 'null'
          type: object
          title: Covariates
          description: All that are stored, in their own units.
          default: {}
        amplitude:
          anyOf:
          - type: number
          - type: 'null'
          title: Amplitude
          description: Their observed intensity, as a z score.
        persistence:
          anyOf:
          - type: number
          - type: 'null'
          title: Persistence
      type: object
      required:
      - study
      - id
      - converged
      - reason
      - n
      - q0
      - q0_se
      - q0_lower
      - q0_upper
      - alpha
      - alpha_se
      - alpha_lower
      - alpha_upper
      - k
      - k_se
      - alpha_star
      - alpha_star_se
      - r_squared
      - residual_squares
      - residual_sd
      - pmax
      - omax
      - pmax_beyond_prices
      - pmax_approximate
      - omax_approximate
      - essential_value
      - amplitude
      - persistence
      title: ClassicPerson
    ClassicResult:
      properties:
        kind:
          type: string
          const: classic
          title: Kind
          default: classic
        k:
          anyOf:
          - type: number
          - type: 'null'
          title: K
          description: Where it is the same for all.
        groups:
          items:
            $ref: '#/components/schemas/ClassicGroup'
          type: array
          title: Groups
        tests:
          items:
            $ref: '#/components/schemas/SharingTest'
          type: array
          title: Tests
        fitted:
          type: integer
          title: Fitted
          description: How many tasks, one per person and condition, have a curve.
        unfitted:
          items:
            $ref: '#/components/schemas/Unfitted'
          type: array
          title: Unfitted
        diagnostics:
          $ref: '#/components/schemas/Verdict'
        notes:
          items:
            type: string
          type: array
          title: Notes
        units:
          additionalProperties:
            type: string
          type: object
          title: Units
        ledger:
          $ref: '#/components/schemas/Ledger'
        descriptives:
          anyOf:
          - $ref: '#/components/schemas/Descriptives'
          - type: 'null'
          description: Null in fits from 0.2.
        spec:
          $ref: '#/components/schemas/ClassicSpec'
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
      - k
      - groups
      - tests
      - fitted
      - unfitted
      - diagnostics
      - notes
      - units
      - ledger
      - spec
      - data_hash
      - versions
      title: ClassicResult
    ClassicSpec:
      properties:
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
        screening_thresholds:
          $ref: '#/components/schemas/Thresholds'
          default:
            trend: 0.025
            bounce: 0.1
            reversals: 0
            zeros_before_reversal: 2
        exclude:
          items:
            anyOf:
            - $ref: '#/components/schemas/NamedPerson'
            - $ref: '#/components/schemas/Token'
            - type: number
            - type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
          type: array
          maxItems: 10000
          title: Exclude
          description: 'People to leave out: ids, or {study, id}.'
          default: []
        max_quantity:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Max Quantity
          description: 'A cap: higher answers become this.'
        winsorize:
          anyOf:
          - type: number
            maximum: 100.0
            minimum: 2.0
          - type: 'null'
          title: Winsorize
          description: In SDs, such as 3.29. An answer further above its study's mean at that price becomes the highest one
            that is not.
        kind:
          type: string
          const: classic
          title: Kind
          default: classic
        equation:
          type: string
          enum:
          - exponential
          - exponentiated
          - simplified
          title: Equation
          description: Koffarnus's; or Hursh and Silberberg's; or with no k.
          default: exponentiated
        k:
          anyOf:
          - type: number
            maximum: 50.0
            minimum: 0.05
          - type: string
            enum:
            - range
            - shared
            - fitted
          title: K
          description: A number; from the range of the means; one for all, fitted; or fitted for each.
          default: 2.0
        group_by:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Group By
          description: A column whose levels get group curves, instead of the studies.
        persistence:
          items:
            type: string
            enum:
            - bp0
            - pmax
            - omax
            - alpha
          type: array
          maxItems: 4
          minItems: 2
          title: Persistence
          description: What persistence is the mean of.
          default:
          - bp0
          - pmax
          - omax
          - alpha
        interval:
          type: number
          maximum: 0.999
          minimum: 0.5
          title: Interval
          default: 0.95
        seed:
          type: integer
          exclusiveMaximum: 4294967296.0
          minimum: 0.0
          title: Seed
          description: 'Has no effect: nothing here is random.'
          default: 1
        deadline_seconds:
          type: number
          maximum: 86400.0
          minimum: 1.0
          title: Deadline Seconds
          default: 1800
      additionalProperties: false
      type: object
      title: ClassicSpec
      description: Least-squares curves for each person, and for each study's means and pooled answers, under each condition.
    Coefficient:
      properties:
        estimate:
          type: number
          title: Estimate
        se:
          type: number
          title: Se
        lower:
          type: number
          title: Lower
        upper:
          type: number
          title: Upper
      type: object
      required:
      - estimate
      - se
      - lower
      - upper
      title: Coefficient
    CombinedDiagnostics:
      properties:
        converged:
          type: boolean
          title: Converged
        problems:
          items:
            type: string
          type: array
          title: Problems
        quadrature:
          anyOf:
          - $ref: '#/components/schemas/QuadratureCheck'
          - type: 'null'
          description: Null with no normal effect to integrate out.
        sampler:
          anyOf:
          - $ref: '#/components/schemas/ChainCheck'
          - type: 'null'
          description: Null under maximum likelihood.
      type: object
      required:
      - converged
      - problems
      - quadrature
      - sampler
      title: CombinedDiagnostics
    CombinedPriors:
      properties:
        coefficient_sd:
          type: number
          maximum: 1000.0
          minimum: 0.01
          title: Coefficient Sd
          description: Normal, for the terms once made uncorrelated and of unit size.
          default: 10
        subject_sd:
          type: number
          maximum: 1000.0
          minimum: 0.01
          title: Subject Sd
          description: The scale of a half-t(3) for the SD of each standardised effect.
          default: 2.5
        correlation_shape:
          type: number
          maximum: 100.0
          minimum: 1.0
          title: Correlation Shape
          description: LKJ, for the standardised intercept and slope.
          default: 2
        theta_sd:
          type: number
          maximum: 1000.0
          minimum: 0.01
          title: Theta Sd
          description: The scale of a half-normal for 1/sqrt(alpha).
          default: 1
        log_rho_sd:
          type: number
          maximum: 1000.0
          minimum: 0.01
          title: Log Rho Sd
          description: log(rho) is normal around 0.
          default: 1
        mu_shapes:
          prefixItems:
          - type: number
            maximum: 1000.0
            minimum: 0.01
          - type: number
            maximum: 1000.0
            minimum: 0.01
          type: array
          maxItems: 2
          minItems: 2
          title: Mu Shapes
          description: Of a beta distribution.
          default:
          - 1
          - 1
        phi_median:
          type: number
          maximum: 1000.0
          minimum: 0.01
          title: Phi Median
          description: phi is log-normal.
          default: 5
        log_phi_sd:
          type: number
          maximum: 1000.0
          minimum: 0.01
          title: Log Phi Sd
          default: 1.5
      additionalProperties: false
      type: object
      title: CombinedPriors
      description: 'For `method: "bayes"`. None of them depends on the units of a column.'
    CombinedResult:
      properties:
        kind:
          type: string
          const: combined
          title: Kind
          default: combined
        method:
          type: string
          enum:
          - ml
          - bayes
          title: Method
        model:
          type: string
          title: Model
          description: 'What the estimates are of: a simpler model where the maximum is on a boundary.'
        on_boundary:
          type: boolean
          title: On Boundary
          description: Whether the maximum of the likelihood is, under either method.
        parameters:
          items:
            $ref: '#/components/schemas/ParameterEstimate'
          type: array
          title: Parameters
          description: Under maximum likelihood, `mean` and `median` are the estimate and `sd` is its standard error.
        log_likelihood:
          type: number
          title: Log Likelihood
          description: At its maximum, with all constants, under either method.
        models:
          items:
            $ref: '#/components/schemas/NestedModel'
          type: array
          title: Models
        tests:
          items:
            $ref: '#/components/schemas/RatioTest'
          type: array
          title: Tests
        moments:
          items:
            $ref: '#/components/schemas/MarginalMoments'
          type: array
          title: Moments
        outliers:
          $ref: '#/components/schemas/OutlierCounts'
        ml_parameters:
          anyOf:
          - items:
              $ref: '#/components/schemas/ParameterEstimate'
            type: array
          - type: 'null'
          title: Ml Parameters
          description: Under full Bayes, for comparison.
        comparison:
          anyOf:
          - items:
              $ref: '#/components/schemas/Agreement'
            type: array
          - type: 'null'
          title: Comparison
        diagnostics:
          $ref: '#/components/schemas/CombinedDiagnostics'
        notes:
          items:
            type: string
          type: array
          title: Notes
        ledger:
          $ref: '#/components/schemas/RowLedger'
        spec:
          $ref: '#/components/schemas/CombinedSpec'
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
      - method
      - model
      - on_boundary
      - parameters
      - log_likelihood
      - models
      - tests
      - moments
      - outliers
      - ml_parameters
      - comparison
      - diagnostics
      - notes
      - ledger
      - spec
      - seed
      - data_hash
      - versions
      title: CombinedResult
    CombinedSampler:
      properties:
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
          default: 1000
        max_draws:
          type: integer
          maximum: 10000.0
          minimum: 50.0
          title: Max Draws
          description: Per chain, when more are needed to converge.
          default: 8000
      additionalProperties: false
      type: object
      title: CombinedSampler
    CombinedSpec:
      properties:
        kind:
          type: string
          const: combined
          title: Kind
          default: combined
        family:
          type: string
          enum:
          - poisson
          - weibull
          - binomial
          title: Family
        outcome:
          type: string
          maxLength: 1000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Outcome
          description: The column of counts, times or successes.
        subject:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Subject
          description: The column that tells subjects apart; by default the table's ids.
        fixed:
          items:
            anyOf:
            - type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
            - items:
                type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
              type: array
              maxItems: 4
              minItems: 1
            - $ref: '#/components/schemas/Transformed'
          type: array
          maxItems: 40
          title: Fixed
          description: Columns; their products, as `trt:week` or a list of names; and their logs or splines.
          default: []
        intercept:
          type: boolean
          title: Intercept
          default: true
        categorical:
          items:
            type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          type: array
          maxItems: 40
          title: Categorical
          description: Columns whose numbers are codes for groups.
          default: []
        reference:
          patternProperties:
            ^[^\x00]*$:
              anyOf:
              - type: number
              - type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
          propertyNames:
            maxLength: 1000
            minLength: 1
          type: object
          maxProperties: 40
          title: Reference
          description: The level that a column's others are compared with; by default the commonest.
          default: {}
        exposure:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Exposure
          description: 'Poisson: the column of time at risk.'
        event:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Event
          description: 'Weibull: the column that is 1 for an event, and 0 if censored.'
        event_value:
          anyOf:
          - type: number
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Event Value
          description: 'Weibull: the value of `event` that means an event, if not 1.'
        trials:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Trials
          description: 'Binomial: the column of trials. Without it the outcome is binary.'
        success:
          anyOf:
          - type: number
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Success
          description: 'For a binary outcome: the value that is a success, if not 1.'
        conjugate:
          type: boolean
          title: Conjugate
          description: Give each observation a gamma or beta effect.
          default: true
        normal:
          type: boolean
          title: Normal
          description: Give each subject a normal intercept.
          default: true
        slope:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Slope
          description: A column whose slope varies by subject, along with the intercept.
        phi:
          anyOf:
          - type: number
            maximum: 1000000.0
            minimum: 0.001
          - type: 'null'
          title: Phi
          description: 'For a binary outcome: a value to assume for phi, which no data can tell.'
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
        profiles:
          anyOf:
          - items:
              items:
                patternProperties:
                  ^[^\x00]*$:
                    anyOf:
                    - type: boolean
                    - type: number
                    - type: string
                      maxLength: 1000
                      pattern: ^[^\x00]*$
                    - type: 'null'
                propertyNames:
                  maxLength: 1000
                  minLength: 1
                type: object
                maxProperties: 200
              type: array
              maxItems: 30
              minItems: 1
            type: array
            maxItems: 20
          - type: 'null'
          title: Profiles
          description: 'For marginal moments: each profile is the rows of one imagined subject.'
        outlier_level:
          type: number
          maximum: 0.5
          minimum: 0.01
          title: Outlier Level
          description: The chance of any false flag of each kind.
          default: 0.05
        method:
          type: string
          enum:
          - ml
          - bayes
          title: Method
          default: ml
        priors:
          $ref: '#/components/schemas/CombinedPriors'
          default:
            coefficient_sd: 10.0
            subject_sd: 2.5
            correlation_shape: 2.0
            theta_sd: 1.0
            log_rho_sd: 1.0
            mu_shapes:
            - 1.0
            - 1.0
            phi_median: 5.0
            log_phi_sd: 1.5
        sampler:
          $ref: '#/components/schemas/CombinedSampler'
          default:
            chains: 4
            draws: 1000
            max_draws: 8000
        seed:
          type: integer
          exclusiveMaximum: 4294967296.0
          minimum: 0.0
          title: Seed
          default: 1
        interval:
          type: number
          maximum: 0.999
          minimum: 0.5
          title: Interval
          description: The probability within intervals.
          default: 0.95
        deadline_seconds:
          type: number
          maximum: 86400.0
          minimum: 1.0
          title: Deadline Seconds
          description: Counted from the start of the work.
          default: 1800
      additionalProperties: false
      type: object
      required:
      - family
      - outcome
      title: CombinedSpec
      description: A fit of the combined model to a plain table with one row per observation.
    Compared:
      properties:
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        se_plug_in:
          anyOf:
          - type: number
          - type: 'null'
          title: Se Plug In
      type: object
      required:
      - estimate
      - se
      - se_plug_in
      title: Compared
      description: The empirical Bayes estimate, beside a fully Bayesian one.
    ConjugateEffect:
      properties:
        mean:
          type: number
          title: Mean
        se:
          type: number
          title: Se
          description: Allows for the uncertainty of the parameters, as does the interval.
        lower:
          type: number
          title: Lower
        upper:
          type: number
          title: Upper
        se_plug_in:
          type: number
          title: Se Plug In
          description: With the parameters taken as known.
        empirical_bayes:
          anyOf:
          - $ref: '#/components/schemas/Compared'
          - type: 'null'
        at_mode:
          anyOf:
          - type: number
          - type: 'null'
          title: At Mode
          description: With the subject's effects also known, at their mode.
        se_at_mode:
          anyOf:
          - type: number
          - type: 'null'
          title: Se At Mode
      type: object
      required:
      - mean
      - se
      - lower
      - upper
      - se_plug_in
      - at_mode
      - se_at_mode
      title: ConjugateEffect
    Contrast:
      properties:
        name:
          type: string
          title: Name
        first:
          $ref: '#/components/schemas/Place'
        versus:
          $ref: '#/components/schemas/Place'
        rows:
          items:
            $ref: '#/components/schemas/ContrastRow'
          type: array
          title: Rows
      type: object
      required:
      - name
      - first
      - versus
      - rows
      title: Contrast
    ContrastRow:
      properties:
        price:
          anyOf:
          - type: number
          - type: 'null'
          title: Price
          description: For a curve.
        first:
          $ref: '#/components/schemas/Summary'
        versus:
          $ref: '#/components/schemas/Summary'
        difference:
          $ref: '#/components/schemas/Exceedance'
          description: '`first` less `versus`.'
        ratio:
          $ref: '#/components/schemas/Exceedance'
        defined_share:
          type: number
          title: Defined Share
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the difference or the ratio is null.
        beyond_prices:
          type: boolean
          title: Beyond Prices
          description: It rests on prices that one of the two was not asked.
        few_buyers:
          type: boolean
          title: Few Buyers
          description: 'For a curve: on one side or both, fewer than a tenth of people still buy at this price.'
      type: object
      required:
      - price
      - first
      - versus
      - difference
      - ratio
      - defined_share
      - reason
      - beyond_prices
      - few_buyers
      title: ContrastRow
    Counts:
      properties:
        participants:
          type: integer
          title: Participants
        tasks:
          anyOf:
          - type: integer
          - type: 'null'
          title: Tasks
          description: One per person and condition. Null where a fit from 0.2 did not count them.
        answers:
          type: integer
          title: Answers
      type: object
      required:
      - participants
      - tasks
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
        transform:
          anyOf:
          - type: string
            const: log
          - type: 'null'
          title: Transform
          description: Use the number's natural log.
        spline:
          anyOf:
          - type: integer
            maximum: 8.0
            minimum: 2.0
          - type: 'null'
          title: Spline
          description: A natural cubic spline with this many terms, after any transform.
        of:
          anyOf:
          - items:
              type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
            type: array
            maxItems: 4
            minItems: 2
          - type: 'null'
          title: Of
          description: The covariates or columns that it is the product of.
        column:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Column
          description: The column to read, if not `name`.
        by_study:
          anyOf:
          - patternProperties:
              ^[^\x00]*$:
                anyOf:
                - type: number
                - type: string
                  maxLength: 1000
                  minLength: 1
                  pattern: ^[^\x00]*$
            propertyNames:
              maxLength: 1000
              minLength: 1
            type: object
            maxProperties: 1000
          - type: 'null'
          title: By Study
          description: 'Instead of a column: each study''s value, such as its year.'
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
        if_absent:
          anyOf:
          - type: number
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: If Absent
          description: Its value in a study that has none. For a condition, by default the reference level or the lowest number.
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
      description: 'A column, or a product of them: `arm:visit` and `["arm", "visit"]` are short for `of`.'
    CovariateReport:
      properties:
        name:
          type: string
          title: Name
        kind:
          type: string
          enum:
          - numeric
          - categorical
          title: Kind
        blanks:
          type: integer
          title: Blanks
        distinct:
          type: integer
          title: Distinct
          description: How many different values it has.
        lowest:
          anyOf:
          - type: number
          - type: 'null'
          title: Lowest
        highest:
          anyOf:
          - type: number
          - type: 'null'
          title: Highest
        levels:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Levels
          description: Null if over 20, or if stored only because of `keep`.
      type: object
      required:
      - name
      - kind
      - blanks
      - distinct
      title: CovariateReport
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
        few_buyers:
          items:
            type: boolean
          type: array
          title: Few Buyers
          description: At which prices fewer than a tenth of people still buy.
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
      - few_buyers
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
        heterogeneity:
          items:
            $ref: '#/components/schemas/Heterogeneity'
          type: array
          title: Heterogeneity
          default: []
        checks:
          anyOf:
          - $ref: '#/components/schemas/Checks'
          - type: 'null'
          description: Observed against predicted.
        outliers:
          anyOf:
          - $ref: '#/components/schemas/Outliers'
          - type: 'null'
        prior_sensitivity:
          items:
            $ref: '#/components/schemas/Sensitivity'
          type: array
          title: Prior Sensitivity
          default: []
        loo:
          anyOf:
          - $ref: '#/components/schemas/Loo'
          - type: 'null'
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
        descriptives:
          anyOf:
          - $ref: '#/components/schemas/Descriptives'
          - type: 'null'
          description: Null in fits from 0.2.
        spec:
          $ref: '#/components/schemas/DemandSpec'
          description: With every default filled in.
        seed:
          type: integer
          title: Seed
        data_hash:
          type: string
          title: Data Hash
        answers_hash:
          anyOf:
          - type: string
          - type: 'null'
          title: Answers Hash
          description: Of the answers used. Fits can be compared where it is equal.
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
        shape:
          anyOf:
          - type: string
            const: estimated
          - type: number
            maximum: 5.0
            minimum: 0.2
          title: Shape
          description: The power of alpha times price in the demand equation. At 1 it is the exponential.
          default: estimated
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
        screening_thresholds:
          $ref: '#/components/schemas/Thresholds'
          default:
            trend: 0.025
            bounce: 0.1
            reversals: 0
            zeros_before_reversal: 2
        exclude:
          items:
            anyOf:
            - $ref: '#/components/schemas/NamedPerson'
            - $ref: '#/components/schemas/Token'
            - type: number
            - type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
          type: array
          maxItems: 10000
          title: Exclude
          description: 'People to leave out: ids, or {study, id}.'
          default: []
        max_quantity:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Max Quantity
          description: 'A cap: higher answers become this.'
        winsorize:
          anyOf:
          - type: number
            maximum: 100.0
            minimum: 2.0
          - type: 'null'
          title: Winsorize
          description: In SDs, such as 3.29. An answer further above its study's mean at that price becomes the highest one
            that is not.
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
            - items:
                type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
              type: array
            - $ref: '#/components/schemas/Covariate'
          type: array
          maxItems: 30
          title: Covariates
          default: []
        after_first_zero:
          type: string
          enum:
          - drop_answers
          - exclude_person
          - stop_after_last_purchase
          title: After First Zero
          default: stop_after_last_purchase
        robust:
          type: boolean
          title: Robust
          description: Widen intervals where people vary more than the model expects, and anchor the curves that average over
            people to their answers.
          default: true
        stopping_only:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Stopping Only
          description: Model only who buys at all. By default it is so where every answer is yes or no (1 or 0).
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
        kind:
          type: string
          const: demand
          title: Kind
          default: demand
      additionalProperties: false
      type: object
      title: DemandSpec
      description: A hierarchical fit of the two-part demand model. Every field has a default.
    Descriptives:
      properties:
        prices:
          items:
            $ref: '#/components/schemas/AtPrice'
          type: array
          title: Prices
        indices:
          items:
            $ref: '#/components/schemas/ObservedIndex'
          type: array
          title: Indices
      type: object
      required:
      - prices
      - indices
      title: Descriptives
      description: For everyone, each study and each group, after any cleaning. Nothing rests on fewer than five people.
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
        shape:
          anyOf:
          - type: string
            const: estimated
          - type: number
            maximum: 5.0
            minimum: 0.2
          title: Shape
          description: The power of alpha times price in the demand equation. At 1 it is the exponential.
          default: estimated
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
        conditions:
          items:
            $ref: '#/components/schemas/TrueCondition'
          type: array
          maxItems: 4
          title: Conditions
          description: Several are crossed; the last varies fastest.
          default: []
        interactions:
          items:
            type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          type: array
          maxItems: 30
          title: Interactions
          description: Each of two covariates or conditions.
          default: []
          examples:
          - - treated:visit
        dropout:
          type: number
          exclusiveMaximum: 1.0
          minimum: 0.0
          title: Dropout
          description: 'The share who leave before their last task: at random, and at a steady rate.'
          default: 0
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
    Estimated:
      properties:
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
      type: object
      required:
      - estimate
      - se
      title: Estimated
    Exceedance:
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
        exceeds:
          type: number
          title: Exceeds
        probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Probability
          description: That it is above `exceeds`.
      type: object
      required:
      - exceeds
      - probability
      title: Exceedance
    Exclusion:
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
        reason:
          type: string
          title: Reason
        answers:
          type: integer
          title: Answers
        task_left_out:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Task Left Out
          description: Null in fits from 0.2, whose rows are of whole people.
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
      description: Answers of one task that were left out for one reason.
    FigureInfo:
      properties:
        name:
          type: string
          title: Name
        title:
          type: string
          title: Title
        caption:
          type: string
          title: Caption
        options:
          items:
            type: string
          type: array
          title: Options
          description: Those that it takes, beside the format, `width` and `notes`.
          default: []
        names:
          additionalProperties:
            type: string
          type: object
          title: Names
          description: What the option `name` can be, with labels.
          default: {}
      type: object
      required:
      - name
      - title
      - caption
      title: FigureInfo
    Figures:
      properties:
        figures:
          items:
            $ref: '#/components/schemas/FigureInfo'
          type: array
          title: Figures
      type: object
      required:
      - figures
      title: Figures
    FileReading:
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
          - prices_down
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
          description: All stored columns, conditions too.
        product:
          anyOf:
          - type: string
          - type: 'null'
          title: Product
          description: The condition that says which product was bought.
        set_aside:
          items:
            $ref: '#/components/schemas/SetAside'
          type: array
          title: Set Aside
          description: Responses that are not stored, and count in a fit's ledger.
          default: []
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
      title: FileReading
      description: How the file was read.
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
          - $ref: '#/components/schemas/TwoStepSpec'
          - $ref: '#/components/schemas/SensitivitySpec'
          - $ref: '#/components/schemas/ClassicSpec'
          - $ref: '#/components/schemas/CombinedSpec'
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
    Forecast:
      properties:
        row:
          type: integer
          title: Row
          description: Its place in `future`, from 1.
        study:
          anyOf:
          - type: string
          - type: 'null'
          title: Study
        id:
          anyOf:
          - type: string
          - type: 'null'
          title: Id
        rows_observed:
          type: integer
          title: Rows Observed
          description: How many of the subject's rows it rests on; 0 for a new subject.
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
          description: For a binary outcome, the chance of a success.
        mean_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean Se
          description: Of `mean` as an estimate of this subject's own expected response.
        sd:
          anyOf:
          - type: number
          - type: 'null'
          title: Sd
          description: Of the response, as are the next three.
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
        probabilities:
          items:
            $ref: '#/components/schemas/OutcomeProbability'
          type: array
          title: Probabilities
      type: object
      required:
      - row
      - study
      - id
      - rows_observed
      - mean
      - mean_se
      - sd
      - median
      - lower
      - upper
      - probabilities
      title: Forecast
      description: One future response.
    Forest:
      properties:
        name:
          type: string
          title: Name
        label:
          type: string
          title: Label
        rows:
          items:
            $ref: '#/components/schemas/ForestRow'
          type: array
          title: Rows
          description: 'Each study, the population, and a new study: the prediction interval.'
        sd_among_studies:
          anyOf:
          - $ref: '#/components/schemas/Summary'
          - type: 'null'
          description: Of these studies' own values.
      type: object
      required:
      - name
      - label
      - rows
      - sd_among_studies
      title: Forest
    ForestRow:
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
        participants:
          anyOf:
          - type: integer
          - type: 'null'
          title: Participants
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the estimate is null.
        setting:
          anyOf:
          - $ref: '#/components/schemas/Setting'
          - type: 'null'
          description: For an index.
      type: object
      required:
      - level
      - study
      - participants
      title: ForestRow
    GroupRow:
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
        name:
          type: string
          title: Name
        kind:
          type: string
          enum:
          - level
          - difference
          - ratio
          - difference_of_differences
          - ratio_of_ratios
          title: Kind
        group:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
          type: object
          title: Group
        versus:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
          type: object
          title: Versus
          description: Empty for a level. Where both covariates differ, the row sets the second's effect at `group`'s level
            of the first against its effect at `versus`'s.
        probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Probability
          description: That a difference is above 0, or a ratio above 1.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the estimate is null.
        beyond_prices:
          type: boolean
          title: Beyond Prices
          description: It rests on prices that were not asked.
      type: object
      required:
      - name
      - kind
      - group
      - versus
      - reason
      - beyond_prices
      title: GroupRow
    GroupsAnswer:
      properties:
        by:
          items:
            type: string
          type: array
          title: By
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
        given:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
          type: object
          title: Given
          description: The other covariates that were fixed. The rest are as sampled.
        price_list:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          title: Price List
          description: 'Under the hazard form: the questionnaire that people stop on.'
        rows:
          items:
            $ref: '#/components/schemas/GroupRow'
          type: array
          title: Rows
          description: The levels, then the pairs, then any differences of differences.
      type: object
      required:
      - by
      - level
      - study
      - given
      - price_list
      - rows
      title: GroupsAnswer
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
    Heterogeneity:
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
        between_study_sd:
          $ref: '#/components/schemas/Summary'
        share_of_variance:
          anyOf:
          - $ref: '#/components/schemas/Summary'
          - type: 'null'
          description: Of that between studies and between people together.
        population:
          $ref: '#/components/schemas/Summary'
        new_study:
          $ref: '#/components/schemas/Summary'
          description: Its interval is the prediction interval.
      type: object
      required:
      - name
      - label
      - between_study_sd
      - share_of_variance
      - population
      - new_study
      title: Heterogeneity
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
          anyOf:
          - $ref: '#/components/schemas/Report'
          - $ref: '#/components/schemas/TableReport'
          title: Report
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
          description: One of its datasets, or a participant in one, has since been deleted.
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
    KeyRequest:
      properties:
        name:
          type: string
          maxLength: 1000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Name
          description: Who or what it is for.
        role:
          type: string
          enum:
          - full
          - dashboard
          title: Role
          description: A dashboard key reads aggregate results and scores new people.
          default: dashboard
      additionalProperties: false
      type: object
      required:
      - name
      title: KeyRequest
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
        changed:
          items:
            $ref: '#/components/schemas/Changed'
          type: array
          title: Changed
          description: Of the answers used. One changed twice counts under both reasons.
          default: []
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
        tasks:
          anyOf:
          - type: integer
          - type: 'null'
          title: Tasks
          description: One per person and condition. Null where a fit from 0.2 did not count them.
        answers:
          type: integer
          title: Answers
        reason:
          type: string
          title: Reason
      type: object
      required:
      - participants
      - tasks
      - answers
      - reason
      title: LeftOut
      description: '`participants` and `tasks` count only those that are wholly out of the fit.'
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
    Loo:
      properties:
        elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        effective_parameters:
          anyOf:
          - type: number
          - type: 'null'
          title: Effective Parameters
        unreliable:
          type: integer
          title: Unreliable
          description: People whose Pareto k is too high for their term to be trusted.
      type: object
      required:
      - elpd
      - se
      - effective_parameters
      - unreliable
      title: Loo
      description: Leave-one-participant-out cross-validation, on the same likelihood. A higher `elpd` is better.
    MarginalMoments:
      properties:
        rows:
          items:
            additionalProperties:
              anyOf:
              - type: number
              - type: string
            type: object
          type: array
          title: Rows
        scale:
          type: string
          enum:
          - outcome
          - log_time
          title: Scale
        mean:
          items:
            $ref: '#/components/schemas/Estimated'
          type: array
          title: Mean
        variance:
          items:
            $ref: '#/components/schemas/Estimated'
          type: array
          title: Variance
        correlation:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Correlation
        correlation_se:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Correlation Se
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why some are null.
      type: object
      required:
      - rows
      - scale
      - mean
      - variance
      - correlation
      - correlation_se
      - reason
      title: MarginalMoments
      description: Over all subjects who have these rows.
    Marked:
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
        beyond_prices:
          type: boolean
          title: Beyond Prices
          description: The estimate rests on prices that were not asked.
          default: false
      type: object
      title: Marked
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
    Measured:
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
        beyond_prices:
          type: boolean
          title: Beyond Prices
          description: The estimate rests on prices that were not asked.
          default: false
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the estimate is null.
      type: object
      required:
      - name
      - label
      title: Measured
    MissedStep:
      properties:
        from_price:
          type: number
          title: From Price
        to_price:
          type: number
          title: To Price
        observed:
          type: number
          title: Observed
        predicted:
          type: number
          title: Predicted
      type: object
      required:
      - from_price
      - to_price
      - observed
      - predicted
      title: MissedStep
      description: A relative change in mean consumption between neighbouring prices, too far from the model's for chance.
    MonteCarloEstimate:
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
      title: MonteCarloEstimate
    NamedPerson:
      properties:
        id:
          anyOf:
          - type: number
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          title: Id
        study:
          anyOf:
          - type: number
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Study
          description: Needed where several studies have this id.
      additionalProperties: false
      type: object
      required:
      - id
      title: NamedPerson
    NestedModel:
      properties:
        model:
          type: string
          title: Model
        log_likelihood:
          type: number
          title: Log Likelihood
        parameters:
          type: integer
          title: Parameters
        aic:
          type: number
          title: Aic
        bic:
          type: number
          title: Bic
          description: With the number of subjects as the sample size.
        reduces_to:
          anyOf:
          - type: string
          - type: 'null'
          title: Reduces To
          description: The simpler model on whose boundary the maximum lies.
        maxima:
          items:
            type: number
          type: array
          title: Maxima
          description: The log-likelihood at each different end of the searches, best first.
        converged:
          type: boolean
          title: Converged
      type: object
      required:
      - model
      - log_likelihood
      - parameters
      - aic
      - bic
      - reduces_to
      - maxima
      - converged
      title: NestedModel
    NewKey:
      properties:
        name:
          type: string
          maxLength: 1000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Name
          description: Who or what it is for.
        role:
          type: string
          enum:
          - full
          - dashboard
          title: Role
          description: A dashboard key reads aggregate results and scores new people.
          default: dashboard
        id:
          type: string
          format: uuid
          title: Id
        key:
          type: string
          title: Key
          description: Shown only this once.
      additionalProperties: false
      type: object
      required:
      - name
      - id
      - key
      title: NewKey
    NewPeople:
      properties:
        people:
          items:
            $ref: '#/components/schemas/NewPerson'
          type: array
          maxItems: 1000
          minItems: 1
          title: People
        prices:
          items:
            type: number
            maximum: 1000000000000.0
            minimum: 0.0
          type: array
          maxItems: 500
          title: Prices
          description: At which to give each person's curves.
          default: []
      additionalProperties: false
      type: object
      required:
      - people
      title: NewPeople
    NewPerson:
      properties:
        study:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Study
          description: One of the fit's. Null for a new study, or for the fit's only one.
        id:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Id
        condition:
          anyOf:
          - patternProperties:
              ^[^\x00]*$:
                anyOf:
                - type: number
                - type: string
                  maxLength: 1000
                  minLength: 1
                  pattern: ^[^\x00]*$
                - type: 'null'
            propertyNames:
              maxLength: 1000
              minLength: 1
            type: object
            maxProperties: 1000
          - type: 'null'
          title: Condition
          description: What tells their tasks apart, such as the visit. These are covariates too.
        prices:
          items:
            type: number
            maximum: 1000000000000.0
            minimum: 0.0
          type: array
          maxItems: 500
          title: Prices
          examples:
          - - 0
            - 0.5
            - 1
            - 2
        quantities:
          items:
            anyOf:
            - type: number
              maximum: 1000000000000.0
              minimum: 0.0
            - type: 'null'
          type: array
          maxItems: 500
          title: Quantities
          description: In the fit's units; null for a blank.
          examples:
          - - 20
            - 15
            - 10
            - 0
        covariates:
          patternProperties:
            ^[^\x00]*$:
              anyOf:
              - type: number
              - type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
              - type: 'null'
          propertyNames:
            maxLength: 1000
            minLength: 1
          type: object
          maxProperties: 1000
          title: Covariates
          description: By the data's column names.
          default: {}
      additionalProperties: false
      type: object
      required:
      - prices
      - quantities
      title: NewPerson
      description: One task. Where the fit has several tasks per person, those with the same study and id inform each other.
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
    ObservationEstimate:
      properties:
        row:
          type: integer
          title: Row
          description: Its place among the rows of data, from 1.
        outcome:
          type: number
          title: Outcome
        fitted:
          anyOf:
          - type: number
          - type: 'null'
          title: Fitted
          description: Given both effects. For a time, its cumulative hazard.
        fitted_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Fitted Se
        theta:
          anyOf:
          - $ref: '#/components/schemas/ConjugateEffect'
          - type: 'null'
          description: Null with no conjugate effect, or where it is not identified.
        log_cpo:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Cpo
          description: Log probability or density, given the subject's other rows.
        upper_tail:
          type: number
          title: Upper Tail
          description: The chance of a larger outcome given the other rows; half of a tie counts.
        residual:
          type: number
          title: Residual
          description: 'A randomised quantile residual: standard normal if the model holds.'
        p_value:
          type: number
          title: P Value
        p_adjusted:
          type: number
          title: P Adjusted
          description: By Holm's method, over all observations.
        outlier:
          type: boolean
          title: Outlier
      type: object
      required:
      - row
      - outcome
      - fitted
      - fitted_se
      - theta
      - log_cpo
      - upper_tail
      - residual
      - p_value
      - p_adjusted
      - outlier
      title: ObservationEstimate
    Observed:
      properties:
        intensity:
          anyOf:
          - type: number
          - type: 'null'
          title: Intensity
        bp0:
          anyOf:
          - type: number
          - type: 'null'
          title: Bp0
        bp1:
          anyOf:
          - type: number
          - type: 'null'
          title: Bp1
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
        trend:
          anyOf:
          - type: number
          - type: 'null'
          title: Trend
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
        systematic:
          type: boolean
          title: Systematic
        answers_changed:
          type: integer
          title: Answers Changed
      type: object
      required:
      - intensity
      - bp0
      - bp1
      - omax
      - pmax
      - auc
      - trend
      - bounce
      - reversals
      - systematic
      - answers_changed
      title: Observed
      description: Read straight off a task's answers, after any cleaning. The indices are of the prices up to `max_price`.
    ObservedCurve:
      properties:
        people:
          items:
            type: integer
          type: array
          title: People
          description: Behind each point. Points with fewer than 5 are null.
        observed:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Observed
      type: object
      required:
      - people
      - observed
      title: ObservedCurve
    ObservedIndex:
      properties:
        study:
          anyOf:
          - type: string
          - type: 'null'
          title: Study
          description: Null for all studies together.
        covariate:
          anyOf:
          - type: string
          - type: 'null'
          title: Covariate
        level:
          anyOf:
          - type: string
          - type: 'null'
          title: Level
        people:
          type: integer
          title: People
        mean:
          anyOf:
          - type: number
          - type: 'null'
          title: Mean
          description: Null where it could show what a few people bought; so too the next two.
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
        zero_share:
          type: number
          title: Zero Share
        name:
          type: string
          title: Name
      type: object
      required:
      - people
      - mean
      - sd
      - median
      - zero_share
      - name
      title: ObservedIndex
    ObservedIndices:
      properties:
        rows:
          items:
            $ref: '#/components/schemas/ObservedIndex'
          type: array
          title: Rows
      type: object
      required:
      - rows
      title: ObservedIndices
    ObservedSubgroup:
      properties:
        covariate:
          type: string
          title: Covariate
        value:
          anyOf:
          - type: number
          - type: string
          title: Value
        prices:
          items:
            type: number
          type: array
          title: Prices
        stopped:
          $ref: '#/components/schemas/ObservedCurve'
        consumption:
          $ref: '#/components/schemas/ObservedCurve'
        mean_consumption:
          $ref: '#/components/schemas/ObservedCurve'
      type: object
      required:
      - covariate
      - value
      - prices
      - stopped
      - consumption
      - mean_consumption
      title: ObservedSubgroup
      description: The answers of everyone with one level of a covariate.
    OutcomeProbability:
      properties:
        value:
          type: number
          title: Value
        exactly:
          anyOf:
          - $ref: '#/components/schemas/Estimated'
          - type: 'null'
          description: Null for a time.
        at_most:
          $ref: '#/components/schemas/Estimated'
        above:
          $ref: '#/components/schemas/Estimated'
      type: object
      required:
      - value
      - exactly
      - at_most
      - above
      title: OutcomeProbability
      description: Their standard errors come from the uncertainty of the parameters.
    OutlierCounts:
      properties:
        level:
          type: number
          title: Level
        subjects:
          type: integer
          title: Subjects
        observations:
          type: integer
          title: Observations
        subjects_judged_by:
          anyOf:
          - type: string
            enum:
            - chi_square
            - simulation
          - type: 'null'
          title: Subjects Judged By
      type: object
      required:
      - level
      - subjects
      - observations
      - subjects_judged_by
      title: OutlierCounts
    Outliers:
      properties:
        participants:
          type: integer
          title: Participants
          description: With a task that is outlying.
        tasks:
          type: integer
          title: Tasks
        answers:
          type: integer
          title: Answers
      type: object
      required:
      - participants
      - tasks
      - answers
      title: Outliers
    Outline:
      properties:
        kind:
          type: string
          title: Kind
        title:
          type: string
          title: Title
        summary:
          type: string
          title: Summary
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: Why the estimates may be wrong.
        notes:
          items:
            type: string
          type: array
          title: Notes
          description: What else to know before relying on them.
        sections:
          items:
            $ref: '#/components/schemas/Section'
          type: array
          title: Sections
        routes:
          items:
            type: string
          type: array
          title: Routes
          description: Its questions, and `draws` and `participants` where it has them.
        record:
          additionalProperties: true
          type: object
          title: Record
          description: The data's hash, the software's versions and the full spec.
      type: object
      required:
      - kind
      - title
      - summary
      - warnings
      - notes
      - sections
      - routes
      - record
      title: Outline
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
    Page_StoredKey_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/StoredKey'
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
      title: Page[StoredKey]
    Page_Union_PersonEstimate__ClassicPerson__SubjectEstimate__:
      properties:
        items:
          items:
            anyOf:
            - $ref: '#/components/schemas/PersonEstimate'
            - $ref: '#/components/schemas/ClassicPerson'
            - $ref: '#/components/schemas/SubjectEstimate'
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
      title: Page[Union[PersonEstimate, ClassicPerson, SubjectEstimate]]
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
          $ref: '#/components/schemas/MonteCarloEstimate'
          description: Of the posterior means.
        bias:
          $ref: '#/components/schemas/MonteCarloEstimate'
        relative_bias:
          anyOf:
          - $ref: '#/components/schemas/MonteCarloEstimate'
          - type: 'null'
          description: Bias over the true value.
        posterior_sd:
          $ref: '#/components/schemas/MonteCarloEstimate'
        empirical_sd:
          type: number
          title: Empirical Sd
          description: Of the posterior mean's error.
        coverage:
          $ref: '#/components/schemas/MonteCarloEstimate'
        power:
          anyOf:
          - $ref: '#/components/schemas/MonteCarloEstimate'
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
    PersonCurves:
      properties:
        prices:
          items:
            type: number
          type: array
          title: Prices
        consumption:
          $ref: '#/components/schemas/Band'
          description: 0 once they have stopped.
        expenditure:
          $ref: '#/components/schemas/Band'
        stopped:
          items:
            type: number
          type: array
          title: Stopped
          description: The probability that they have stopped by each price.
      type: object
      required:
      - prices
      - consumption
      - expenditure
      - stopped
      title: PersonCurves
    PersonEstimate:
      properties:
        observed:
          anyOf:
          - $ref: '#/components/schemas/Observed'
          - type: 'null'
          description: Null for a new person, and in fits from 0.2.
        covariates:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
            - type: 'null'
          type: object
          title: Covariates
          description: All that are stored, in their own units.
          default: {}
        study:
          anyOf:
          - type: string
          - type: 'null'
          title: Study
          description: Null for a new study.
        id:
          anyOf:
          - type: string
          - type: 'null'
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
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there are no estimates.
        intensity:
          anyOf:
          - $ref: '#/components/schemas/PersonIndex'
          - type: 'null'
          description: Consumption when free; 0 if they would not take any.
        alpha:
          anyOf:
          - $ref: '#/components/schemas/PersonIndex'
          - type: 'null'
        pmax:
          anyOf:
          - $ref: '#/components/schemas/PersonIndex'
          - type: 'null'
          description: Where they spend most, up to their breakpoint.
        omax:
          anyOf:
          - $ref: '#/components/schemas/PersonIndex'
          - type: 'null'
        breakpoint:
          anyOf:
          - $ref: '#/components/schemas/PersonIndex'
          - type: 'null'
        pmax_at_edge:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Pmax At Edge
          description: Their spending is likely still rising at the top price asked.
        pmax_at_breakpoint:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Pmax At Breakpoint
          description: It is likely still rising when they stop.
        breakpoint_beyond_prices:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Breakpoint Beyond Prices
        outlying:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Outlying
        outlier_probability:
          anyOf:
          - type: number
          - type: 'null'
          title: Outlier Probability
          description: Of someone as unusual, given everyone else.
        outlying_prices:
          items:
            type: number
          type: array
          title: Outlying Prices
          description: Where an answer is outlying.
          default: []
        bought_after_zero:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Bought After Zero
          description: If so, `after_first_zero` left out some answers.
        lapse_prices:
          items:
            type: number
          type: array
          title: Lapse Prices
          description: Where they answered 0 before their last purchase.
          default: []
        prices:
          items:
            type: number
          type: array
          title: Prices
          description: Of the answers used.
          default: []
        quantities:
          items:
            type: number
          type: array
          title: Quantities
          default: []
        answer_probabilities:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Answer Probabilities
          description: Of a purchase as far from what their other answers predict.
          default: []
        terms:
          additionalProperties:
            type: number
          type: object
          title: Terms
          description: Their covariates, as the model's terms less any centre.
          default: {}
        elpd:
          anyOf:
          - type: number
          - type: 'null'
          title: Elpd
          description: 'In a fit: their leave-one-out log predictive density, of all their tasks, on the first.'
        curves:
          anyOf:
          - $ref: '#/components/schemas/PersonCurves'
          - type: 'null'
          description: Where prices were asked for.
      type: object
      required:
      - study
      - id
      title: PersonEstimate
    PersonIndex:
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
        percentile:
          anyOf:
          - type: number
          - type: 'null'
          title: Percentile
          description: Of the median, among the population's people.
      type: object
      title: PersonIndex
    Place:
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
      type: object
      required:
      - level
      - study
      - setting
      title: Place
    Pooled:
      properties:
        estimate:
          type: number
          title: Estimate
        se:
          type: number
          title: Se
        lower:
          type: number
          title: Lower
        upper:
          type: number
          title: Upper
        estimator:
          type: string
          enum:
          - reml
          - dersimonian_laird
          title: Estimator
        studies:
          type: integer
          title: Studies
        tau2:
          type: number
          title: Tau2
          description: The between-study variance.
        i2:
          type: number
          title: I2
          description: Its share of that and a typical study's sampling variance together.
        q:
          type: number
          title: Q
          description: Cochran's statistic.
        q_p:
          type: number
          title: Q P
        prediction_lower:
          type: number
          title: Prediction Lower
          description: With the next, the interval for a new study.
        prediction_upper:
          type: number
          title: Prediction Upper
        moderators:
          items:
            $ref: '#/components/schemas/Coefficient'
          type: array
          title: Moderators
          default: []
      type: object
      required:
      - estimate
      - se
      - lower
      - upper
      - estimator
      - studies
      - tau2
      - i2
      - q
      - q_p
      - prediction_lower
      - prediction_upper
      title: Pooled
    Predicted:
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
        own:
          $ref: '#/components/schemas/Summary'
          description: In the whole fit.
        predicted:
          $ref: '#/components/schemas/Summary'
          description: For a new study, from the others.
        outside:
          type: boolean
          title: Outside
          description: Its own median is outside that interval.
      type: object
      required:
      - name
      - label
      - own
      - predicted
      - outside
      title: Predicted
    PriceForCut:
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
        defined_share:
          type: number
          title: Defined Share
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
        beyond_prices:
          type: boolean
          title: Beyond Prices
          default: false
        few_buyers:
          type: boolean
          title: Few Buyers
          description: At this price fewer than a tenth of people still buy.
          default: false
      type: object
      required:
      - defined_share
      - reason
      title: PriceForCut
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
        log_shape:
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Normal'
            - $ref: '#/components/schemas/Uniform'
          - type: 'null'
          title: Log Shape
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
          description: Where people have several tasks, of each task's own effects.
        person_covariance:
          anyOf:
          - $ref: '#/components/schemas/Chain'
          - type: 'null'
          description: Of the effects that a person's tasks share.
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
    QuadratureCheck:
      properties:
        passed:
          type: boolean
          title: Passed
        error:
          type: number
          title: Error
          description: How far a finer and wider rule moves the log-likelihood.
        most_nodes:
          type: integer
          title: Most Nodes
          description: For any one subject.
      type: object
      required:
      - passed
      - error
      - most_nodes
      title: QuadratureCheck
    Ranked:
      properties:
        fit:
          type: string
          title: Fit
        covariates:
          items:
            type: string
          type: array
          title: Covariates
        cessation:
          type: string
          title: Cessation
        loo:
          $ref: '#/components/schemas/Loo'
        elpd_difference:
          type: number
          title: Elpd Difference
          description: From the best fit's.
        se_difference:
          type: number
          title: Se Difference
        dic:
          anyOf:
          - type: number
          - type: 'null'
          title: Dic
        dic_difference:
          anyOf:
          - type: number
          - type: 'null'
          title: Dic Difference
          description: From that of the fit that is best by LOO.
      type: object
      required:
      - fit
      - covariates
      - cessation
      - loo
      - elpd_difference
      - se_difference
      - dic
      - dic_difference
      title: Ranked
    Ranking:
      properties:
        fits:
          items:
            $ref: '#/components/schemas/Ranked'
          type: array
          title: Fits
          description: The best first.
        statements:
          items:
            type: string
          type: array
          title: Statements
      type: object
      required:
      - fits
      - statements
      title: Ranking
    RatioTest:
      properties:
        model:
          type: string
          title: Model
        against:
          type: string
          title: Against
        effect:
          type: string
          title: Effect
          description: What the simpler model lacks.
        statistic:
          type: number
          title: Statistic
        mixture:
          additionalProperties:
            type: number
          type: object
          title: Mixture
          description: The weight of each chi-square, by its degrees of freedom.
        p_value:
          type: number
          title: P Value
        approximate:
          type: boolean
          title: Approximate
          description: The mixture is a cautious stand-in for the large-sample distribution.
      type: object
      required:
      - model
      - against
      - effect
      - statistic
      - mixture
      - p_value
      - approximate
      title: RatioTest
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
          $ref: '#/components/schemas/FileReading'
        studies:
          items:
            $ref: '#/components/schemas/StudyReport'
          type: array
          title: Studies
        covariates:
          items:
            $ref: '#/components/schemas/CovariateReport'
          type: array
          title: Covariates
          description: The stored columns that are not conditions.
          default: []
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
    RowCounts:
      properties:
        subjects:
          type: integer
          title: Subjects
        rows:
          type: integer
          title: Rows
      type: object
      required:
      - subjects
      - rows
      title: RowCounts
    RowLedger:
      properties:
        sent:
          $ref: '#/components/schemas/RowCounts'
        used:
          $ref: '#/components/schemas/RowCounts'
        left_out:
          items:
            $ref: '#/components/schemas/RowsLeftOut'
          type: array
          title: Left Out
      type: object
      required:
      - sent
      - used
      - left_out
      title: RowLedger
      description: What was sent is what was used plus all that was left out.
    RowsLeftOut:
      properties:
        subjects:
          type: integer
          title: Subjects
        rows:
          type: integer
          title: Rows
        reason:
          type: string
          title: Reason
      type: object
      required:
      - subjects
      - rows
      - reason
      title: RowsLeftOut
      description: '`subjects` counts only those who are wholly out of the fit.'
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
    Scenario:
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
        from_price:
          type: number
          title: From Price
        to_price:
          anyOf:
          - type: number
          - type: 'null'
          title: To Price
        cut:
          anyOf:
          - type: number
          - type: 'null'
          title: Cut
        beyond_prices:
          type: boolean
          title: Beyond Prices
          description: One of the two prices lies outside those asked.
          default: false
        few_buyers:
          type: boolean
          title: Few Buyers
          description: At one of the two prices fewer than a tenth of people still buy.
          default: false
        stopped:
          anyOf:
          - $ref: '#/components/schemas/Change'
          - type: 'null'
        mean_consumption:
          anyOf:
          - $ref: '#/components/schemas/Change'
          - type: 'null'
          description: Per person, counting those who have stopped as 0.
        mean_expenditure:
          anyOf:
          - $ref: '#/components/schemas/Change'
          - type: 'null'
        consumption:
          anyOf:
          - $ref: '#/components/schemas/Change'
          - type: 'null'
          description: Of a typical person who still buys; so too the next.
        expenditure:
          anyOf:
          - $ref: '#/components/schemas/Change'
          - type: 'null'
        price_for_cut:
          anyOf:
          - $ref: '#/components/schemas/PriceForCut'
          - type: 'null'
          description: In mean consumption, within the prices asked.
        typical_price_for_cut:
          anyOf:
          - $ref: '#/components/schemas/PriceForCut'
          - type: 'null'
          description: In that of a typical person who still buys.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why some or all are null.
      type: object
      required:
      - level
      - study
      - setting
      - from_price
      - to_price
      - cut
      title: Scenario
    ScenariosAnswer:
      properties:
        scenarios:
          items:
            $ref: '#/components/schemas/Scenario'
          type: array
          title: Scenarios
      type: object
      required:
      - scenarios
      title: ScenariosAnswer
    Scores:
      properties:
        scores:
          items:
            $ref: '#/components/schemas/PersonEstimate'
          type: array
          title: Scores
      type: object
      required:
      - scores
      title: Scores
    Section:
      properties:
        title:
          type: string
          title: Title
        paragraphs:
          items:
            type: string
          type: array
          title: Paragraphs
        tables:
          items:
            $ref: '#/components/schemas/TableText'
          type: array
          title: Tables
        figures:
          items:
            $ref: '#/components/schemas/FigureInfo'
          type: array
          title: Figures
      type: object
      required:
      - title
      - paragraphs
      - tables
      - figures
      title: Section
    Sensitivity:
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
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
        prior:
          type: number
          title: Prior
          description: How far the posterior moves as the priors are raised to a power; 0.05 is notable.
        likelihood:
          anyOf:
          - type: number
          - type: 'null'
          title: Likelihood
          description: The same for the likelihood.
        shift:
          type: number
          title: Shift
          description: Of the mean, in posterior SDs, were the priors twice as strong.
        finding:
          anyOf:
          - type: string
            enum:
            - prior and data disagree
            - rests on the prior
            - sensitive to the prior
          - type: 'null'
          title: Finding
      type: object
      required:
      - name
      - label
      - prior
      - likelihood
      - shift
      - finding
      title: Sensitivity
    SensitivityResult:
      properties:
        kind:
          type: string
          const: sensitivity
          title: Kind
          default: sensitivity
        parameters:
          items:
            $ref: '#/components/schemas/Measured'
          type: array
          title: Parameters
          description: The population's, in the whole fit; so too the indices.
        indices:
          items:
            $ref: '#/components/schemas/Measured'
          type: array
          title: Indices
        variations:
          items:
            $ref: '#/components/schemas/Variation'
          type: array
          title: Variations
        statements:
          items:
            type: string
          type: array
          title: Statements
        diagnostics:
          $ref: '#/components/schemas/Verdict'
          description: It has converged if every fit that could be made has.
        notes:
          items:
            type: string
          type: array
          title: Notes
        ledger:
          $ref: '#/components/schemas/Ledger'
          description: Before any screening.
        descriptives:
          anyOf:
          - $ref: '#/components/schemas/Descriptives'
          - type: 'null'
          description: Before any screening. Null in fits from 0.2.
        spec:
          $ref: '#/components/schemas/SensitivitySpec'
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
      - variations
      - statements
      - diagnostics
      - notes
      - ledger
      - spec
      - seed
      - data_hash
      - versions
      title: SensitivityResult
    SensitivitySpec:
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
        shape:
          anyOf:
          - type: string
            const: estimated
          - type: number
            maximum: 5.0
            minimum: 0.2
          title: Shape
          description: The power of alpha times price in the demand equation. At 1 it is the exponential.
          default: estimated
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
        screening_thresholds:
          $ref: '#/components/schemas/Thresholds'
          default:
            trend: 0.025
            bounce: 0.1
            reversals: 0
            zeros_before_reversal: 2
        exclude:
          items:
            anyOf:
            - $ref: '#/components/schemas/NamedPerson'
            - $ref: '#/components/schemas/Token'
            - type: number
            - type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
          type: array
          maxItems: 10000
          title: Exclude
          description: 'People to leave out: ids, or {study, id}.'
          default: []
        max_quantity:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Max Quantity
          description: 'A cap: higher answers become this.'
        winsorize:
          anyOf:
          - type: number
            maximum: 100.0
            minimum: 2.0
          - type: 'null'
          title: Winsorize
          description: In SDs, such as 3.29. An answer further above its study's mean at that price becomes the highest one
            that is not.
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
            - items:
                type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
              type: array
            - $ref: '#/components/schemas/Covariate'
          type: array
          maxItems: 30
          title: Covariates
          default: []
        after_first_zero:
          type: string
          enum:
          - drop_answers
          - exclude_person
          - stop_after_last_purchase
          title: After First Zero
          default: stop_after_last_purchase
        robust:
          type: boolean
          title: Robust
          description: Widen intervals where people vary more than the model expects, and anchor the curves that average over
            people to their answers.
          default: true
        stopping_only:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Stopping Only
          description: Model only who buys at all. By default it is so where every answer is yes or no (1 or 0).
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
          default: 7200
        kind:
          type: string
          const: sensitivity
          title: Kind
          default: sensitivity
        leave_out:
          items:
            type: string
            enum:
            - studies
            - unsystematic
            - cleaning
          type: array
          maxItems: 3
          minItems: 1
          title: Leave Out
          description: Each study in turn; those who fail screening, who are put back if the spec excludes them; what `exclude`,
            `max_quantity` and `winsorize` do.
          default:
          - studies
          - unsystematic
          - cleaning
      additionalProperties: false
      type: object
      title: SensitivitySpec
      description: A demand fit, and the same fit with some of its people left out.
    SetAside:
      properties:
        reason:
          type: string
          title: Reason
        participants:
          type: integer
          title: Participants
        answers:
          type: integer
          title: Answers
          description: Of a plain table, rows.
      type: object
      required:
      - reason
      - participants
      - answers
      title: SetAside
      description: Responses in a file that are no participant's, such as previews of the survey.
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
    SharingTest:
      properties:
        parameter:
          type: string
          enum:
          - alpha
          - q0
          title: Parameter
        among:
          type: string
          enum:
          - conditions
          - groups
          title: Among
        group:
          anyOf:
          - type: string
          - type: 'null'
          title: Group
          description: 'Among conditions: whose curves they are, or null for everyone''s.'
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
          description: 'Among groups: the one that the curves are under.'
        method:
          type: string
          enum:
          - mean
          - pooled
          title: Method
        curves:
          items:
            type: string
          type: array
          title: Curves
          description: 'The conditions or groups compared: those that have a curve.'
        shared:
          type: number
          title: Shared
          description: The one value that fits them best.
        f:
          anyOf:
          - type: number
          - type: 'null'
          title: F
        df:
          type: integer
          title: Df
        residual_df:
          type: integer
          title: Residual Df
        p:
          anyOf:
          - type: number
          - type: 'null'
          title: P
      type: object
      required:
      - parameter
      - among
      - group
      - condition
      - method
      - curves
      - shared
      - f
      - df
      - residual_df
      - p
      title: SharingTest
      description: The extra-sum-of-squares F test of one value for several group curves. It takes their points as independent.
    Shifted:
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
        beyond_prices:
          type: boolean
          title: Beyond Prices
          description: The estimate rests on prices that were not asked.
          default: false
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the estimate is null.
        shift:
          anyOf:
          - type: number
          - type: 'null'
          title: Shift
          description: Of the median, in the whole fit's posterior SDs.
      type: object
      required:
      - name
      - label
      - shift
      title: Shifted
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
        robust:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Robust
          description: As in a fit. By default the preset's, and false under `calibrate`.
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
        kind:
          type: string
          enum:
          - purchase_task
          - table
          title: Kind
        created_at:
          type: string
          format: date-time
          title: Created At
        digest:
          type: string
          title: Digest
          description: A hash of the content, the same for any layout or order of the file.
        lent_by:
          anyOf:
          - type: string
          - type: 'null'
          title: Lent By
          description: The lab that it belongs to, if that is another.
        shared_with:
          items:
            type: string
          type: array
          title: Shared With
        report:
          anyOf:
          - $ref: '#/components/schemas/Report'
          - $ref: '#/components/schemas/TableReport'
          title: Report
      type: object
      required:
      - id
      - name
      - kind
      - created_at
      - digest
      - lent_by
      - shared_with
      - report
      title: StoredDataset
    StoredKey:
      properties:
        id:
          type: string
          format: uuid
          title: Id
        lab:
          type: string
          title: Lab
        name:
          type: string
          title: Name
        role:
          type: string
          enum:
          - full
          - dashboard
          title: Role
        created_at:
          type: string
          format: date-time
          title: Created At
        revoked_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Revoked At
      type: object
      required:
      - id
      - lab
      - name
      - role
      - created_at
      - revoked_at
      title: StoredKey
    Study:
      properties:
        name:
          type: string
          title: Name
        participants:
          type: integer
          title: Participants
        tasks:
          type: integer
          title: Tasks
          description: One per person and condition.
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
      - tasks
      - prices
      title: Study
    StudyCheck:
      properties:
        passed:
          type: boolean
          title: Passed
        prices:
          items:
            type: number
          type: array
          title: Prices
        stopped:
          $ref: '#/components/schemas/CheckedCurve'
        consumption:
          $ref: '#/components/schemas/CheckedCurve'
          description: The geometric mean among those who still buy.
        mean_consumption:
          anyOf:
          - $ref: '#/components/schemas/CheckedCurve'
          - type: 'null'
          description: Per person, with zeros; null where only 1 to 4 buy. A normal alpha has no such mean.
        missed_steps:
          items:
            $ref: '#/components/schemas/MissedStep'
          type: array
          title: Missed Steps
          default: []
        study:
          type: string
          title: Study
      type: object
      required:
      - passed
      - prices
      - stopped
      - consumption
      - study
      title: StudyCheck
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
          description: Ten times the study's median positive intensity; null for fewer than 5 series.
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
    SubjectEffect:
      properties:
        mean:
          type: number
          title: Mean
        se:
          type: number
          title: Se
          description: Allows for the uncertainty of the parameters, as does the interval.
        lower:
          type: number
          title: Lower
        upper:
          type: number
          title: Upper
        se_plug_in:
          type: number
          title: Se Plug In
          description: With the parameters taken as known.
        empirical_bayes:
          anyOf:
          - $ref: '#/components/schemas/Compared'
          - type: 'null'
        term:
          type: string
          title: Term
        mode:
          anyOf:
          - type: number
          - type: 'null'
          title: Mode
          description: What mixed-model software prints. Null under full Bayes.
        mode_se:
          anyOf:
          - type: number
          - type: 'null'
          title: Mode Se
        mode_se_plug_in:
          anyOf:
          - type: number
          - type: 'null'
          title: Mode Se Plug In
      type: object
      required:
      - mean
      - se
      - lower
      - upper
      - se_plug_in
      - term
      - mode
      - mode_se
      - mode_se_plug_in
      title: SubjectEffect
    SubjectEstimate:
      properties:
        study:
          anyOf:
          - type: string
          - type: 'null'
          title: Study
        id:
          anyOf:
          - type: string
          - type: 'null'
          title: Id
        log_likelihood:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Likelihood
        effects:
          items:
            $ref: '#/components/schemas/SubjectEffect'
          type: array
          title: Effects
        z:
          anyOf:
          - type: number
          - type: 'null'
          title: Z
          description: The effect over its sampling SD; with a slope, the like distance from 0.
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
        p_adjusted:
          anyOf:
          - type: number
          - type: 'null'
          title: P Adjusted
          description: By Holm's method, over all subjects.
        outlier:
          type: boolean
          title: Outlier
        observations:
          items:
            $ref: '#/components/schemas/ObservationEstimate'
          type: array
          title: Observations
      type: object
      required:
      - study
      - id
      - log_likelihood
      - effects
      - z
      - p_value
      - p_adjusted
      - outlier
      - observations
      title: SubjectEstimate
    SubjectRows:
      properties:
        rows:
          items:
            patternProperties:
              ^[^\x00]*$:
                anyOf:
                - type: boolean
                - type: number
                - type: string
                  maxLength: 1000
                  pattern: ^[^\x00]*$
                - type: 'null'
            propertyNames:
              maxLength: 1000
              minLength: 1
            type: object
            maxProperties: 200
          type: array
          maxItems: 5000
          title: Rows
          description: Observed rows, of one subject or many.
          default: []
        future:
          items:
            patternProperties:
              ^[^\x00]*$:
                anyOf:
                - type: boolean
                - type: number
                - type: string
                  maxLength: 1000
                  pattern: ^[^\x00]*$
                - type: 'null'
            propertyNames:
              maxLength: 1000
              minLength: 1
            type: object
            maxProperties: 200
          type: array
          maxItems: 500
          title: Future
          description: Rows to predict; they need no outcome. One with `elapsed` continues the spell censored then.
          default: []
        at:
          anyOf:
          - items:
              type: number
              maximum: 1000000000000.0
              minimum: 0.0
            type: array
            maxItems: 30
          - type: 'null'
          title: At
          description: Outcomes whose probabilities are wanted; by default 0, or no time.
        profiles:
          items:
            items:
              patternProperties:
                ^[^\x00]*$:
                  anyOf:
                  - type: boolean
                  - type: number
                  - type: string
                    maxLength: 1000
                    pattern: ^[^\x00]*$
                  - type: 'null'
              propertyNames:
                maxLength: 1000
                minLength: 1
              type: object
              maxProperties: 200
            type: array
            maxItems: 30
            minItems: 1
          type: array
          maxItems: 20
          title: Profiles
          description: 'For marginal moments: each is the rows of one imagined subject.'
          default: []
      additionalProperties: false
      type: object
      title: SubjectRows
      description: Rows have the columns of the fitted table. Where none names a subject, all are of one.
    SubjectScores:
      properties:
        subjects:
          items:
            $ref: '#/components/schemas/SubjectEstimate'
          type: array
          title: Subjects
        predictions:
          items:
            $ref: '#/components/schemas/Forecast'
          type: array
          title: Predictions
        moments:
          items:
            $ref: '#/components/schemas/MarginalMoments'
          type: array
          title: Moments
        notes:
          items:
            type: string
          type: array
          title: Notes
      type: object
      required:
      - subjects
      - predictions
      - moments
      - notes
      title: SubjectScores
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
    TableColumn:
      properties:
        name:
          type: string
          title: Name
        blanks:
          type: integer
          title: Blanks
        distinct:
          type: integer
          title: Distinct
          description: How many different values it has.
        varies_within_people:
          type: boolean
          title: Varies Within People
        non_numbers:
          type: integer
          title: Non Numbers
          description: In a column that is mostly numbers, the cells that are not.
      type: object
      required:
      - name
      - blanks
      - distinct
      - varies_within_people
      - non_numbers
      title: TableColumn
    TableReport:
      properties:
        read:
          $ref: '#/components/schemas/FileReading'
        rows:
          type: integer
          title: Rows
        participants:
          type: integer
          title: Participants
        fewest_rows:
          type: integer
          title: Fewest Rows
          description: Of any one person.
        most_rows:
          type: integer
          title: Most Rows
        columns:
          items:
            $ref: '#/components/schemas/TableColumn'
          type: array
          title: Columns
        covariates:
          items:
            $ref: '#/components/schemas/CovariateReport'
          type: array
          title: Covariates
          description: Each column but the ids.
          default: []
        warnings:
          items:
            type: string
          type: array
          title: Warnings
      type: object
      required:
      - read
      - rows
      - participants
      - fewest_rows
      - most_rows
      - columns
      - warnings
      title: TableReport
      description: What a plain table holds, in counts.
    TableText:
      properties:
        name:
          type: string
          title: Name
        title:
          type: string
          title: Title
        columns:
          items:
            type: string
          type: array
          title: Columns
        numeric:
          items:
            type: boolean
          type: array
          title: Numeric
          description: Which columns hold numbers.
        rows:
          items:
            items:
              type: string
            type: array
          type: array
          title: Rows
        notes:
          items:
            type: string
          type: array
          title: Notes
      type: object
      required:
      - name
      - title
      - columns
      - numeric
      - rows
      - notes
      title: TableText
    Tables:
      properties:
        tables:
          items:
            $ref: '#/components/schemas/TableText'
          type: array
          title: Tables
      type: object
      required:
      - tables
      title: Tables
    Thresholds:
      properties:
        trend:
          anyOf:
          - type: number
          - type: 'null'
          title: Trend
          description: The least fall in log consumption per unit of log price.
          default: 0.025
        bounce:
          anyOf:
          - type: number
            maximum: 1.0
            minimum: 0.0
          - type: 'null'
          title: Bounce
          description: The greatest share of steps at which it jumps up.
          default: 0.1
        reversals:
          anyOf:
          - type: integer
            maximum: 1000.0
            minimum: 0.0
          - type: 'null'
          title: Reversals
          description: The most purchases that may follow a run of zeros.
          default: 0
        zeros_before_reversal:
          type: integer
          maximum: 10.0
          minimum: 1.0
          title: Zeros Before Reversal
          description: How long such a run is.
          default: 2
      additionalProperties: false
      type: object
      title: Thresholds
      description: Of Stein's (2015) criteria for systematic responding. Null turns a criterion off.
    Token:
      properties:
        token:
          type: string
          pattern: ^[0-9a-f]{24}$
          title: Token
      additionalProperties: false
      type: object
      required:
      - token
      title: Token
      description: What a recorded spec has in place of an id. Only with the fit's own data does it name anyone.
    Transformed:
      properties:
        name:
          type: string
          maxLength: 1000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Name
        transform:
          anyOf:
          - type: string
            const: log
          - type: 'null'
          title: Transform
          description: Use the number's natural log.
        spline:
          anyOf:
          - type: integer
            maximum: 8.0
            minimum: 2.0
          - type: 'null'
          title: Spline
          description: A natural cubic spline with this many terms, after any transform.
      additionalProperties: false
      type: object
      required:
      - name
      title: Transformed
    TrueCondition:
      properties:
        name:
          type: string
          maxLength: 1000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Name
        levels:
          items:
            anyOf:
            - type: number
            - type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
          type: array
          maxItems: 20
          minItems: 2
          title: Levels
      additionalProperties: false
      type: object
      required:
      - name
      - levels
      title: TrueCondition
      description: Everyone has a task at each level, in this order. The first is the reference.
    TrueCovariate:
      properties:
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
      additionalProperties: false
      type: object
      required:
      - name
      title: TrueCovariate
      description: The same in all of a person's tasks. An indicator if `share` is given, and otherwise normal.
    TrueEffects:
      properties:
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
      title: TrueEffects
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
        shape:
          anyOf:
          - type: string
            const: estimated
          - type: number
            maximum: 5.0
            minimum: 0.2
          title: Shape
          description: The power of alpha times price in the demand equation. At 1 it is the exponential.
          default: estimated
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
        conditions:
          items:
            $ref: '#/components/schemas/TrueCondition'
          type: array
          maxItems: 4
          title: Conditions
          description: Several are crossed; the last varies fastest.
          default: []
        interactions:
          items:
            type: string
            maxLength: 1000
            minLength: 1
            pattern: ^[^\x00]*$
          type: array
          maxItems: 30
          title: Interactions
          description: Each of two covariates or conditions.
          default: []
          examples:
          - - treated:visit
        dropout:
          type: number
          exclusiveMaximum: 1.0
          minimum: 0.0
          title: Dropout
          description: 'The share who leave before their last task: at random, and at a steady rate.'
          default: 0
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
          description: Population values, named as a fit names them. Between-study SDs and covariances default to 0, and shape
            to 1.
        effects:
          patternProperties:
            ^[^\x00]*$:
              $ref: '#/components/schemas/TrueEffects'
          propertyNames:
            maxLength: 1000
            minLength: 1
          type: object
          title: Effects
          description: Of the conditions' and interactions' terms, named as a fit names them; by default 0.
          default: {}
          examples:
          - treated:visit[2]:
              gamma_x: -0.2
      additionalProperties: false
      type: object
      required:
      - studies
      - values
      title: Truth
    TwoStepEstimate:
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
        beyond_prices:
          type: boolean
          title: Beyond Prices
          description: The estimate rests on prices that were not asked.
          default: false
        term:
          anyOf:
          - type: string
          - type: 'null'
          title: Term
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the estimate is null.
        level:
          type: string
          enum:
          - population
          - study
          - new_study
          title: Level
        one_step:
          $ref: '#/components/schemas/Marked'
        scale:
          type: string
          enum:
          - identity
          - log
          title: Scale
          description: On which it is pooled, and of the fields below.
        estimate:
          anyOf:
          - type: number
          - type: 'null'
          title: Estimate
          description: 'With `se`: what a study brings, its posterior mean and SD.'
        se:
          anyOf:
          - type: number
          - type: 'null'
          title: Se
        weight:
          anyOf:
          - type: number
          - type: 'null'
          title: Weight
          description: A study's share of the weights.
        shrinkage:
          anyOf:
          - type: number
          - type: 'null'
          title: Shrinkage
          description: How far, from 0 to 1, pooling moves it to the pooled estimate.
        shrunken:
          anyOf:
          - type: number
          - type: 'null'
          title: Shrunken
        pooled:
          anyOf:
          - $ref: '#/components/schemas/Pooled'
          - type: 'null'
        other_estimator:
          anyOf:
          - $ref: '#/components/schemas/Pooled'
          - type: 'null'
      type: object
      required:
      - name
      - label
      - level
      - one_step
      - scale
      title: TwoStepEstimate
      description: A study's own estimate, or with no study the pooled one.
    TwoStepResult:
      properties:
        kind:
          type: string
          const: two_step
          title: Kind
          default: two_step
        parameters:
          items:
            $ref: '#/components/schemas/TwoStepEstimate'
          type: array
          title: Parameters
        indices:
          items:
            $ref: '#/components/schemas/TwoStepEstimate'
          type: array
          title: Indices
        diagnostics:
          $ref: '#/components/schemas/Verdict'
          description: It has converged if the one-step fit and every study's own fit have.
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
        ledger:
          $ref: '#/components/schemas/Ledger'
        descriptives:
          anyOf:
          - $ref: '#/components/schemas/Descriptives'
          - type: 'null'
          description: Null in fits from 0.2.
        spec:
          $ref: '#/components/schemas/TwoStepSpec'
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
      - diagnostics
      - notes
      - studies
      - ledger
      - spec
      - seed
      - data_hash
      - versions
      title: TwoStepResult
    TwoStepSpec:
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
        shape:
          anyOf:
          - type: string
            const: estimated
          - type: number
            maximum: 5.0
            minimum: 0.2
          title: Shape
          description: The power of alpha times price in the demand equation. At 1 it is the exponential.
          default: estimated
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
        screening_thresholds:
          $ref: '#/components/schemas/Thresholds'
          default:
            trend: 0.025
            bounce: 0.1
            reversals: 0
            zeros_before_reversal: 2
        exclude:
          items:
            anyOf:
            - $ref: '#/components/schemas/NamedPerson'
            - $ref: '#/components/schemas/Token'
            - type: number
            - type: string
              maxLength: 1000
              minLength: 1
              pattern: ^[^\x00]*$
          type: array
          maxItems: 10000
          title: Exclude
          description: 'People to leave out: ids, or {study, id}.'
          default: []
        max_quantity:
          anyOf:
          - type: number
            maximum: 1000000000000.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Max Quantity
          description: 'A cap: higher answers become this.'
        winsorize:
          anyOf:
          - type: number
            maximum: 100.0
            minimum: 2.0
          - type: 'null'
          title: Winsorize
          description: In SDs, such as 3.29. An answer further above its study's mean at that price becomes the highest one
            that is not.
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
            - items:
                type: string
                maxLength: 1000
                minLength: 1
                pattern: ^[^\x00]*$
              type: array
            - $ref: '#/components/schemas/Covariate'
          type: array
          maxItems: 30
          title: Covariates
          default: []
        after_first_zero:
          type: string
          enum:
          - drop_answers
          - exclude_person
          - stop_after_last_purchase
          title: After First Zero
          default: stop_after_last_purchase
        robust:
          type: boolean
          title: Robust
          description: Widen intervals where people vary more than the model expects, and anchor the curves that average over
            people to their answers.
          default: true
        stopping_only:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Stopping Only
          description: Model only who buys at all. By default it is so where every answer is yes or no (1 or 0).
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
          default: 7200
        kind:
          type: string
          const: two_step
          title: Kind
          default: two_step
        estimator:
          type: string
          enum:
          - reml
          - dersimonian_laird
          title: Estimator
          description: Of the between-study variance.
          default: reml
        hartung_knapp:
          type: boolean
          title: Hartung Knapp
          description: Intervals from a t distribution and the studies' own scatter.
          default: true
      additionalProperties: false
      type: object
      title: TwoStepSpec
      description: Each study alone, pooled by random-effects meta-analysis, beside the one-step fit.
    Unfitted:
      properties:
        reason:
          type: string
          title: Reason
        participants:
          type: integer
          title: Participants
        tasks:
          type: integer
          title: Tasks
      type: object
      required:
      - reason
      - participants
      - tasks
      title: Unfitted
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
    Variation:
      properties:
        change:
          type: string
          enum:
          - nothing
          - without_study
          - without_unsystematic
          - with_unsystematic
          - without_cleaning
          title: Change
        study:
          anyOf:
          - type: string
          - type: 'null'
          title: Study
        participants:
          type: integer
          title: Participants
        tasks:
          type: integer
          title: Tasks
        diagnostics:
          $ref: '#/components/schemas/Verdict'
        parameters:
          items:
            $ref: '#/components/schemas/Shifted'
          type: array
          title: Parameters
        indices:
          items:
            $ref: '#/components/schemas/Shifted'
          type: array
          title: Indices
        left_out_study:
          items:
            $ref: '#/components/schemas/Predicted'
          type: array
          title: Left Out Study
      type: object
      required:
      - change
      - study
      - participants
      - tasks
      - diagnostics
      - parameters
      - indices
      - left_out_study
      title: Variation
  securitySchemes:
    HTTPBearer:
      type: http
      scheme: bearer
