package model

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/sys/secret"
)

// The providers' own addresses.
const (
	AnthropicURL  = "https://api.anthropic.com"
	OpenRouterURL = "https://openrouter.ai/api/v1"
)

var errCutShort = errors.New("the answer was cut off at its token limit")

// Anthropic is the Messages API.
type Anthropic struct{ URL, Key, Model string }

// Writer implements Driver.
func (a Anthropic) Writer() string { return "anthropic:" + a.Model }

func (a Anthropic) ask(ctx context.Context, prompt string) (Answer, error) {
	header := http.Header{"X-Api-Key": {a.Key}, "Anthropic-Version": {"2023-06-01"}}
	return stream(ctx, strings.TrimRight(a.URL, "/")+"/v1/messages", header, request(a, a.Model, prompt), readAnthropic)
}

func readAnthropic(event gjson.Result, r *reply) {
	usage := func(u gjson.Result) { // each count is a running total
		in := u.Get("input_tokens").Int() + u.Get("cache_creation_input_tokens").Int() + u.Get("cache_read_input_tokens").Int()
		r.InputTokens, r.OutputTokens = max(r.InputTokens, in), max(r.OutputTokens, u.Get("output_tokens").Int())
	}
	switch event.Get("type").Str {
	case "message_start":
		usage(event.Get("message.usage"))
	case "content_block_delta":
		r.text.WriteString(event.Get("delta.text").Str) // thinking comes in another field
	case "message_delta":
		usage(event.Get("usage"))
		switch event.Get("delta.stop_reason").Str {
		case "max_tokens", "model_context_window_exceeded":
			r.fault = errCutShort
		case "refusal":
			r.fault = errors.New("the model refused")
		}
	case "message_stop":
		r.ended = true
	}
}

// OpenAI is a chat completions endpoint: OpenRouter, or a local model.
type OpenAI struct{ Provider, URL, Key, Model string }

// IsOpenAI reports whether an endpoint is OpenAI's own.
func IsOpenAI(url string) bool { return strings.HasPrefix(url, "https://api.openai.com/") }

// Writer implements Driver.
func (o OpenAI) Writer() string { return o.Provider + ":" + o.Model }

func (o OpenAI) ask(ctx context.Context, prompt string) (Answer, error) {
	header, body := http.Header{}, request(o, o.Model, prompt)
	if o.Key != "" {
		header.Set("Authorization", "Bearer "+o.Key)
	}
	if IsOpenAI(o.URL) { // its newer models refuse the name that every other server knows
		delete(body, "max_tokens")
		body["max_completion_tokens"] = MaxOutputTokens(o)
	}
	body["stream_options"] = map[string]bool{"include_usage": true}
	return stream(ctx, strings.TrimRight(o.URL, "/")+"/chat/completions", header, body, readOpenAI)
}

func readOpenAI(event gjson.Result, r *reply) {
	r.text.WriteString(event.Get("choices.0.delta.content").Str)
	switch reason := event.Get("choices.0.finish_reason").Str; reason {
	case "":
	case "length":
		r.fault = errCutShort
	case "content_filter", "error":
		r.fault = errors.New("the answer ended with " + reason)
	default:
		r.ended = true
	}
	if usage := event.Get("usage"); usage.IsObject() {
		r.InputTokens, r.OutputTokens = usage.Get("prompt_tokens").Int(), usage.Get("completion_tokens").Int()
		r.USD, r.Priced = usage.Get("cost").Float(), usage.Get("cost").Type == gjson.Number
		if usage.Get("is_byok").Bool() { // on the operator's own key at a provider, cost is only OpenRouter's fee
			r.USD += usage.Get("cost_details.upstream_inference_cost").Float()
		}
	}
}

func request(d Driver, model, prompt string) map[string]any {
	return map[string]any{
		"model": model, "max_tokens": MaxOutputTokens(d), "stream": true,
		"messages": []map[string]string{{"role": "user", "content": prompt}},
	}
}

// reply is an answer as its stream arrives.
type reply struct {
	Answer
	text  strings.Builder
	ended bool
	fault error
}

func stream(ctx context.Context, url string, header http.Header, body any, read func(gjson.Result, *reply)) (Answer, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return Answer{}, err
	}
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(data))
	if err != nil {
		return Answer{}, err
	}
	r.Header = header
	r.Header.Set("Content-Type", "application/json")
	// A transport follows no redirect, so the key and the record go to the named address only.
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") {
		said, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough without it
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31)
		return Answer{}, refusal(response.StatusCode, gjson.GetBytes(said, "error"), time.Duration(seconds)*time.Second)
	}
	return readStream(response.Body, read)
}

// readStream reads server-sent events, each of whose data is one JSON object.
func readStream(body io.Reader, read func(gjson.Result, *reply)) (Answer, error) {
	var r reply
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxAnswer)
	for lines.Scan() {
		data, ok := strings.CutPrefix(lines.Text(), "data:")
		data = strings.TrimSpace(data)
		if data == "[DONE]" {
			break
		} else if !ok || !gjson.Valid(data) {
			continue // an event's name, a comment or a blank line
		}
		event := gjson.Parse(data)
		read(event, &r)
		if event.Get("error").Type != gjson.Null {
			return r.Answer, refusal(http.StatusOK, event.Get("error"), 0)
		} else if r.text.Len() > maxAnswer {
			return r.Answer, errTooLong
		}
	}
	r.Unmetered = !r.ended && r.fault == nil
	if err := cmp.Or(lines.Err(), r.fault); err != nil {
		return r.Answer, err
	} else if !r.ended {
		return r.Answer, errors.New("the stream broke off before the answer ended")
	}
	r.Text = r.text.String()
	return r.Answer, nil
}

// refusal reads either provider's error object, which may come in a stream that began with the status 200.
func refusal(status int, e gjson.Result, wait time.Duration) error {
	if code := e.Get("code"); status == http.StatusOK && code.Type == gjson.Number {
		status = int(code.Int())
	}
	kind := cmp.Or(e.Get("type").Str, e.Get("code").Str)
	said := secret.Note(kind+" "+cmp.Or(e.Get("message").Str, e.Str), 400)
	message := fmt.Sprintf("status %d: %s", status, cmp.Or(said, "not an answer in the provider's form"))
	if status == http.StatusPaymentRequired || status == http.StatusTooManyRequests || kind == "billing_error" || soundsLimited(said) {
		return &LimitError{Message: message, Wait: wait}
	}
	return errors.New(message)
}
