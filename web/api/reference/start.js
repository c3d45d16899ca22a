/** @type {(options: Record<string, unknown>) => void} */
const drawReference = Reflect.get(window, "SwaggerUIBundle");

drawReference({ url: "/v1/openapi.json", dom_id: "#reference", validatorUrl: null, defaultModelsExpandDepth: 0 });
