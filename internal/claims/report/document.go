package report

import "encoding/json"

// Document returns the report as Lodge stores it.
func (r Report) Document() ([]byte, error) { return json.MarshalIndent(r.masked(), "", "  ") }
