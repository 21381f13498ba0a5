import type { Config } from '../catalog/index.js';
import type { Tool } from '../core/tool.js';
import { chartTools } from './chart/index.js';
import { codecov } from './codecov/index.js';
import { confluence, confluenceConvert } from './confluence/index.js';
import { csvTools } from './csv/index.js';
import { databaseTools } from './database/index.js';
import { datadog } from './datadog/index.js';
import { elasticsearch } from './elasticsearch/index.js';
import { fileTools } from './files/index.js';
import { github } from './github/index.js';
import { connectorTools, type Connector, type ConnectorPorts } from './http/index.js';
import { jenkins } from './jenkins/index.js';
import { jira } from './jira/index.js';
import { knowledgeTools } from './knowledge/index.js';
import { kubernetes } from './kubernetes/index.js';
import { logTools } from './logs/index.js';
import { loki } from './loki/index.js';
import { metricsTools } from './metrics/index.js';
import { pagerduty } from './pagerduty/index.js';
import { prometheus } from './prometheus/index.js';
import { eslint } from './scanners/eslint.js';
import { semgrep } from './scanners/semgrep.js';
import { slackTools } from './slack/index.js';
import { zendesk } from './zendesk/index.js';

export { proxiedFetch } from './http/index.js';

export const connectors: Connector[] = [
  datadog,
  elasticsearch,
  kubernetes,
  loki,
  prometheus,
  github,
  codecov,
  semgrep,
  eslint,
  jenkins,
  pagerduty,
  zendesk,
  jira,
  confluence,
];

export interface Toolbox {
  tools: Tool[];
  close(): Promise<void>;
}

/** Creates the built-in tools without connecting to anything, so `validate` can use them too. */
export function builtInTools(config: Config, ports: ConnectorPorts): Toolbox {
  const databases = databaseTools(config.databases);
  return {
    tools: [
      ...databases.tools,
      ...slackTools(),
      ...chartTools(),
      ...csvTools(),
      confluenceConvert,
      ...fileTools(config.files),
      ...knowledgeTools(config, ports.clock),
      ...logTools(config, ports),
      ...metricsTools(config, ports),
      ...connectorTools(connectors, config, ports),
    ],
    close: () => databases.close(),
  };
}
