import { type Command, wholeNumber } from './options.js';

/** Adds the options of `LiveOptions`. */
export function addLiveOptions(command: Command): Command {
  return command
    .option('--model-url <url>', 'forward to this endpoint, and so measure compliance')
    .option('--model <id>', "the model to ask for (default: the manifest's requested_model)")
    .option('--key-env <name>', "the environment variable that holds the endpoint's key")
    .option('--max-requests <n>', 'stop after this many requests to the endpoint (default: 500)', wholeNumber(1))
    .option('--max-tokens <n>', 'stop before this many tokens are passed (default: 5000000)', wholeNumber(1))
    .option('--price <input,output>', 'US dollars for a million tokens, to estimate the cost');
}
