import { type Command, collect, wholeNumber } from './options.js';

/** Adds the options of `LiveOptions`. */
export function addLiveOptions(command: Command): Command {
  return command
    .option('--live', 'forward each client to its endpoint in the manifest, and so measure compliance')
    .option('--model-url <url>', 'forward to this endpoint every client to which --live gives none')
    .option('--model <id>', "the language model to ask for (default: the manifest's requested_model)")
    .option('--key-env <name>', "the environment variable that holds the endpoint's key")
    .option(
      '--wire <format>',
      'openai-responses, openai-chat, anthropic-messages or gemini (default: what the language model needs)',
    )
    .option('--header <line>', '"Name: value", in which $NAME is a variable; may be repeated', collect)
    .option('--max-requests <n>', 'stop after this many requests to the endpoint (default: 500)', wholeNumber(1))
    .option('--max-tokens <n>', 'stop before this many tokens are passed (default: 5000000)', wholeNumber(1))
    .option('--price <input,output>', 'US dollars for a million tokens, then perhaps for cache reads and writes');
}
