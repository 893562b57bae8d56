// Start Swagger UI, with the token that the app was given in this tab.
import { token } from "./api.js";

const ui = SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#view",
  tryItOutEnabled: true,
  validatorUrl: null,
  onComplete: () => token.get() && ui.preauthorizeApiKey("HTTPBearer", token.get()),
});
