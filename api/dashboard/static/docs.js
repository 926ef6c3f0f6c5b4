// Without `validatorUrl: null`, Swagger UI may send the document's address to another host.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null, defaultModelsExpandDepth: 0 });
