// Prints a script of this folder together with all that it imports, for a browser.
import { buildSync } from "esbuild";

const options = { entryPoints: [process.argv[2]], bundle: true, write: false };
process.stdout.write(buildSync(options).outputFiles[0].text);
