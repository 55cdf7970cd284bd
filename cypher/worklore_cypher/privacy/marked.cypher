CYPHER 5
MATCH (store:Store {id: 'store'})
RETURN coalesce(store.erasureMark, '') AS row
