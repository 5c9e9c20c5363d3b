/** The names of the variables that configure Gemini CLI. Any other variable in a plain `.env` is the application's. */
export const OWN_VARIABLE_PATTERN = String.raw`(?:GEMINI_\w+|GOOGLE_(?:GEMINI|VERTEX)_BASE_URL|CODE_ASSIST_ENDPOINT|SEATBELT_PROFILE|SANDBOX_(?:FLAGS|MOUNTS|ENV)|BUILD_SANDBOX)`;
