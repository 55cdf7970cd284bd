CYPHER 5
// Without their texts, which only one page needs.
MATCH (approval:Approval {organization: $organization, environment: $environment})
RETURN approval {
  .id, .organization, .scope, .environment, .agent, .user, .createdAt, .invocation, .slot, .tool,
  .approver, .status, .expiresAt
} AS row
