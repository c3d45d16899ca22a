package models

import "encoding/json"

// InList is the SQL that tests a value against a parameter made by List. Unlike IN with one
// placeholder for each item, it is one prepared statement whatever the length.
func (db *DB) InList(parameter string) string {
	if db.postgres {
		return "= ANY(" + parameter + ")"
	}
	return "IN (SELECT value FROM json_each(" + parameter + "))"
}

// List is the parameter for InList.
func (db *DB) List(texts []string) any {
	if db.postgres {
		return texts
	}
	encoded, _ := json.Marshal(texts) // Strings always encode.
	return string(encoded)
}
