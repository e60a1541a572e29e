package model

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"bailiff/internal/sys/proc"
	"bailiff/internal/testkit/models"
)

func TestProviders(t *testing.T) {
	const text = "{\"a\": \"é\"}\nand more"
	for name, c := range map[string]struct {
		reply   models.Reply
		fault   string
		limited bool
	}{
		"answer":          {reply: models.Reply{Text: text}},
		"no credit":       {models.Reply{Status: 402}, "status 402", true},
		"rate limit":      {models.Reply{Status: 429, RetryAfter: "90"}, "status 429", true},
		"overloaded":      {models.Reply{Status: 529}, "status 529", false},
		"fails midway":    {models.Reply{Text: text, Midstream: 529}, "Refused", false},
		"limited midway":  {models.Reply{Text: text, Midstream: 429}, "Refused", true},
		"breaks off":      {models.Reply{Text: text, Drop: true}, "broke off", false},
		"never ends":      {models.Reply{Text: text, Hang: true}, "no answer within", false},
		"nothing is said": {models.Reply{}, "empty", false},
	} {
		url := models.Serve(t, func(string) models.Reply { return c.reply }).URL
		for _, d := range []Driver{Anthropic{url, models.Key, "m"}, OpenAI{"openrouter", url, models.Key, "m"}} {
			timeout := time.Minute
			if c.reply.Hang {
				timeout = 100 * time.Millisecond
			}
			answer, err := Ask(t.Context(), d, "Say it.", timeout)
			limit, limited := errors.AsType[*LimitError](err)
			switch {
			case c.fault == "":
				if _, priced := d.(OpenAI); err != nil || answer.Text != text || answer.InputTokens != 1000 || answer.OutputTokens != 200 || answer.Priced != priced {
					t.Errorf("%s, %s: %+v, %v", name, d.Writer(), answer, err)
				}
			case err == nil || !strings.Contains(err.Error(), c.fault) || limited != c.limited || answer.Text != "":
				t.Errorf("%s, %s: %+v, %v", name, d.Writer(), answer, err)
			case answer.Unmetered != (c.reply.Drop || c.reply.Hang):
				t.Errorf("%s, %s: Unmetered is %v", name, d.Writer(), answer.Unmetered)
			case c.reply.RetryAfter != "" && limit.Wait != 90*time.Second:
				t.Errorf("%s, %s: waits %v", name, d.Writer(), limit.Wait)
			}
		}
	}
}

func TestAnAnswerCutAtItsLimitIsNotUsedButIsCounted(t *testing.T) {
	url := models.Serve(t, func(stop string) models.Reply { return models.Reply{Text: "{", Stop: stop} }).URL
	for stop, d := range map[string]Driver{"max_tokens": Anthropic{url, models.Key, "m"}, "length": OpenAI{"openai", url, models.Key, "m"}} {
		if answer, err := Ask(t.Context(), d, stop, time.Minute); !errors.Is(err, errCutShort) || answer.OutputTokens != 200 {
			t.Errorf("%s: %+v, %v", stop, answer, err)
		}
	}
}

func TestOpenRoutersFeeIsNotTheWholeCost(t *testing.T) {
	for byok, want := range map[string]float64{"true": 1.25, "false": 0.25} {
		event := `data: {"choices":[{"finish_reason":"stop"}],"usage":{"cost":0.25,"is_byok":` + byok + `,"cost_details":{"upstream_inference_cost":1}}}`
		if answer, err := readStream(strings.NewReader(event), readOpenAI); err != nil || answer.USD != want {
			t.Errorf("is_byok %s: %+v, %v", byok, answer, err)
		}
	}
}

func TestACredentialIsNeverSent(t *testing.T) {
	server := models.Serve(t, func(string) models.Reply { return models.Reply{Text: "x"} })
	_, err := Ask(t.Context(), Anthropic{server.URL, models.Key, "m"}, "It used ghp_"+strings.Repeat("a1B2", 9), time.Minute)
	if !errors.Is(err, ErrSecret) || len(server.Prompts()) > 0 {
		t.Fatal(err, server.Prompts())
	}
}

func TestCommand(t *testing.T) {
	if answer, err := Ask(t.Context(), Command{Argv: []string{"tr", "a", "b"}}, "aaa", time.Minute); err != nil || answer.Text != "bbb" {
		t.Error(answer, err)
	}
	if _, err := Ask(t.Context(), Command{Argv: []string{"sh", "-c", "echo sorry >&2; exit 3"}}, "a", time.Minute); err == nil || !strings.Contains(err.Error(), "3: sorry") {
		t.Error(err)
	}
}

func TestATimeoutEndsTheProcessGroup(t *testing.T) {
	dir := t.TempDir()
	var pid int
	for timeout := 200 * time.Millisecond; pid == 0 && timeout < time.Minute; timeout *= 4 { // a busy machine is slow to start it
		if _, err := Ask(t.Context(), Command{[]string{"sh", "-c", "sleep 600 & echo $! >pid; wait"}, dir}, "a", timeout); err == nil {
			t.Fatal("no timeout")
		}
		text, _ := os.ReadFile(filepath.Join(dir, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
	}
	for deadline := time.Now().Add(time.Minute); pid == 0 || proc.Of(pid) != (proc.ID{}); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("process %d lives on", pid)
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add("data: {\"type\":\"content_block_delta\",\"delta\":{\"text\":\"a\"}}\n\ndata: {\"type\":\"message_stop\"}\n")
	f.Add("data:{\"choices\":[{\"delta\":{\"content\":\"a\"},\"finish_reason\":\"stop\"}]}\r\n\r\ndata: [DONE]\r\n")
	f.Fuzz(func(t *testing.T, body string) {
		a, errA := readStream(strings.NewReader(body), readAnthropic)
		o, errO := readStream(strings.NewReader(body), readOpenAI)
		if errA != nil && a.Text != "" || errO != nil && o.Text != "" {
			t.Fatal("a failed stream gave text")
		}
	})
}
