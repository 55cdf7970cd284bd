CYPHER 5
MATCH (store:Store {id: 'store'})
SET store.erasureMark = randomUUID()
