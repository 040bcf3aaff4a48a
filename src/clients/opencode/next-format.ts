// opencode also reads the settings of its second version, and turns them into those of the first.
import { fieldsOf } from '../../protocol/json.js';
import { isRecord, stringsOf } from '../../text/structured.js';

type Values = Readonly<Record<string, unknown>>;

/** The settings in the terms of the first version. An entry of the second that is malformed stops nothing. */
export function toFirstFormat(values: Values): Values {
  const { model, skills, mcp, agent, agents } = values;
  return {
    ...values,
    ...(isRecord(model) && model.providerID !== undefined && { model: `${model.providerID}/${model.model}` }),
    ...(Array.isArray(skills) && { skills: { paths: stringsOf(skills).filter((path) => !/^https?:/i.test(path)) } }),
    ...(isRecord(mcp) && { mcp: toServers(mcp) }),
    ...(isRecord(agents) && isRecord(agent ?? {}) && { agent: { ...toAgents(agents), ...fieldsOf(agent) } }),
  };
}

function toServers({ servers, timeout: _, ...named }: Values): Values {
  const listed = Object.entries(fieldsOf(servers)).flatMap(([name, server]) =>
    isRecord(server) ? [[name, { enabled: server.disabled !== true, ...server }]] : [],
  );
  return { ...Object.fromEntries(listed), ...named };
}

function toAgents(agents: Values): Values {
  return Object.fromEntries(
    Object.entries(agents).map(([name, fields]) => {
      const { description, mode, system: prompt, disabled: disable } = fieldsOf(fields);
      return [name, { description, mode, prompt, disable }];
    }),
  );
}
