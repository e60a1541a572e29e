package court

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/mod/sumdb/tlog"

	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

type object = map[string]any

// openAPI describes the route table, with schemas made from the routes' own types.
func (c *Court) openAPI(context.Context, *Call, None) (object, error) {
	refusal, err := content(reflect.TypeFor[courtapi.Error]())
	if err != nil {
		return nil, err
	}
	paths := map[string]object{}
	for _, route := range c.Routes() {
		method, path, _ := strings.Cut(strings.ReplaceAll(route.Pattern, "...}", "}"), " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		if paths[path][strings.ToLower(method)], err = operation(route, method, path); err != nil {
			return nil, fmt.Errorf("describing %s: %w", route.Pattern, err)
		}
	}
	return object{
		"openapi": "3.1.0",
		"info":    object{"title": "Bailiff Court", "version": "1"},
		"paths":   paths,
		"components": object{
			"responses": object{"refusal": object{"description": "A refusal. With 429, Retry-After says how long to wait.", "content": refusal}},
			"securitySchemes": object{"signature": object{
				"type": "apiKey", "in": "header", "name": "Signature",
				"description": "An RFC 9421 Ed25519 signature over @method, @path, @query and content-digest, with created, nonce, keyid and tag.",
			}},
		},
	}, nil
}

func operation(route Route, method, path string) (object, error) {
	out, err := content(route.out)
	if err != nil {
		return nil, err
	}
	parameters := []object{}
	for part := range strings.SplitSeq(path, "/") {
		if strings.HasPrefix(part, "{") {
			parameters = append(parameters, object{"name": strings.Trim(part, "{}"), "in": "path", "required": true, "schema": object{"type": "string"}})
		}
	}
	for _, name := range route.Query {
		parameters = append(parameters, object{"name": name, "in": "query", "schema": object{"type": "string"}})
	}
	op := object{"summary": route.Summary, "parameters": parameters, "security": []object{}, "responses": object{
		"200": object{"description": "Success", "content": out}, "default": object{"$ref": "#/components/responses/refusal"},
	}}
	if route.Access != Public {
		op["security"] = []object{{"signature": []string{}}}
	}
	if method != http.MethodGet && route.in != reflect.TypeFor[None]() {
		in, err := content(route.in)
		op["requestBody"] = object{"required": true, "content": in}
		return op, err
	}
	return op, nil
}

func content(t reflect.Type) (object, error) {
	if t == reflect.TypeFor[Raw]() {
		return object{"*/*": object{}}, nil
	}
	known := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[record.Hash](): {Type: "string", Pattern: "^[0-9a-f]{64}$"},
		reflect.TypeFor[tlog.Hash]():   {Type: "string", ContentEncoding: "base64"},
		reflect.TypeFor[[]byte]():      {Type: "string", ContentEncoding: "base64"},
	}
	cutCycles(t, nil, known)
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: known})
	return object{"application/json": object{"schema": schema}}, err
}

// cutCycles describes a struct that leads back to one around it as just an object, since schemas are written out in full.
func cutCycles(t reflect.Type, around []reflect.Type, known map[reflect.Type]*jsonschema.Schema) {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
		cutCycles(t.Elem(), around, known)
	case slices.Contains(around, t):
		known[around[len(around)-1]] = &jsonschema.Schema{Type: "object"}
	case kind == reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() {
				cutCycles(field.Type, append(around, t), known)
			}
		}
	}
}
