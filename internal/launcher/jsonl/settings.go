package jsonl

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Settings returns a settings file as a plain JSON object, or why a launcher would not read it.
func Settings(text string, comments bool) (Value, error) {
	if comments {
		text = blankComments(text)
	}
	if strings.TrimSpace(text) == "" {
		return "{}", nil
	}
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:max(0, bad.Offset-1)], "\n"), err)
		}
		return "", fmt.Errorf("it is not valid JSON (%w)", err)
	}
	text = strings.TrimSpace(text)
	if text[0] != '{' {
		return "", errors.New("it is not a JSON object")
	}
	return Value(text), nil
}

// blankComments turns comments into spaces, and keeps the line numbers.
func blankComments(text string) string {
	out := []byte(text)
	for i := 0; i < len(text); i++ {
		end := i
		switch {
		case text[i] == '"':
			i = stringEnd(text, i) - 1
			if i < 0 {
				return text
			}
			continue
		case strings.HasPrefix(text[i:], "//"):
			comment, _, _ := strings.Cut(text[i:], "\n")
			end += len(comment)
		case strings.HasPrefix(text[i:], "/*"):
			comment, _, closed := strings.Cut(text[i+2:], "*/")
			if !closed {
				return text
			}
			end += len(comment) + 4
		}
		for j := i; j < end; j++ {
			if out[j] != '\n' {
				out[j] = ' '
			}
		}
		i = max(i, end-1)
	}
	return string(out)
}

// Last is Get for a file that a person edits, where the last of two equal keys counts.
func (v Value) Last(keys ...string) Value {
	for _, want := range keys {
		object := v
		v = ""
		object.Each(func(key string, member Value) bool {
			if key == want || strings.Contains(key, `\`) && Value(`"`+key+`"`).Str() == want {
				v = member
			}
			return true
		})
	}
	return v
}
