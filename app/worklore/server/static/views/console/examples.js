// Each may use the variable `scope`.

import { gql } from "../../lib/api.js";

export const examples = [
  {
    title: "Compose a view",
    query: gql`query Compose($scope: String!) {
  recall(input: { scope: $scope, query: "invoices" }) {
    items {
      score
      knowledge { text scope { path } }
      overrides { text }
    }
  }
}`,
  },
  {
    title: "Why do we believe it?",
    query: gql`query Why($scope: String!) {
  scope(path: $scope) {
    knowledge(filter: { kinds: [LEARNING] }) {
      nodes {
        text
        proposal {
          decidedBy { handle }
          reviews { verdict note run { runKey } }
        }
      }
    }
  }
}`,
  },
  {
    title: "Compare agents",
    query: gql`query CompareAgents($scope: String!) {
  agentEvaluation(filter: { scope: $scope }) {
    groups(by: [AGENT]) {
      agent { handle }
      evaluation {
        runs
        confirmRate { value low high }
      }
    }
  }
}`,
  },
  {
    title: "Forks that fell behind",
    query: gql`query Forks($scope: String!) {
  workflows(under: $scope) {
    nodes {
      name
      upstream { name }
      divergence { ahead behind }
    }
  }
}`,
  },
  {
    title: "What can I ask?",
    query: gql`query Fields {
  __schema {
    queryType {
      fields { name description }
    }
  }
}`,
  },
];
