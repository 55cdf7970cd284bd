CYPHER 5
RETURN {
  total: COUNT { MATCH (user:User {organization: $organization, guest: $guest}) WHERE user.id > '' },
  ids: COLLECT {
    MATCH (user:User {organization: $organization, guest: $guest})
    WHERE user.id > $after
    RETURN user.id ORDER BY user.id LIMIT $limit
  }
} AS row
