package web

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"bailiff/internal/testkit"
)

var closeBrowser = func() {}

func TestMain(m *testing.M) {
	defer func() { closeBrowser() }()
	m.Run()
}

var browser = sync.OnceValues(func() (context.Context, error) {
	path, _ := exec.LookPath("chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for _, flag := range []string{"disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	closeBrowser = func() { cancel(); stop() }
	return ctx, chromedp.Do(ctx)
})

// viewer is one tab. Any console message fails its test: a breach of the content security policy is one.
type viewer struct {
	t   *testing.T
	ctx context.Context
}

func newViewer(t *testing.T) viewer {
	if testing.Short() {
		t.Skip("it drives a browser")
	}
	_, err := exec.LookPath("chromium")
	testkit.Need(t, err == nil, "chromium")
	parent, err := browser()
	testkit.Must(t, err)
	ctx, cancel := chromedp.NewContext(parent)
	ctx, stop := context.WithTimeout(ctx, 5*time.Minute)
	v := viewer{t, ctx}
	v.do(chromedp.EmulateViewport(1200, 500))
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			} else if text := fmt.Sprint(message); !strings.Contains(text, "status of 4") {
				t.Errorf("the browser says: %s", text)
			}
		}
	})
	t.Cleanup(func() { cancel(); stop(); listening.Wait() })
	return v
}

func (v viewer) do(steps ...chromedp.Action[chromedp.Void]) {
	v.t.Helper()
	testkit.Must(v.t, chromedp.Do(v.ctx, steps...))
}

func evaluate[T any](v viewer, script string) T {
	v.t.Helper()
	result, err := chromedp.Run(v.ctx, chromedp.Evaluate[T](script))
	testkit.Must(v.t, err)
	return result
}

// open goes to a page, and waits until it is no longer being read.
func (v viewer) open(url string) viewer {
	v.t.Helper()
	for strings.HasPrefix(url, "http") && strings.Count(url, "/") > 3 && v.ctx.Err() == nil {
		answer, err := http.Get(url)
		testkit.Must(v.t, err)
		_ = answer.Body.Close()
		if answer.Header.Get("Refresh") == "" {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	v.do(chromedp.Navigate(url))
	return v
}

// press clicks the first link or button that has the text, and waits for the next page.
func (v viewer) press(text string) viewer {
	v.t.Helper()
	path := fmt.Sprintf(`(//main//*[self::a or self::button][contains(., %[1]q)] | //header//button[contains(., %[1]q)])[1]`, text)
	if !evaluate[bool](v, fmt.Sprintf(`{ const e = document.evaluate(%q, document).iterateNext(); e?.closest("details")?.setAttribute("open", ""); !!e }`, path)) {
		v.t.Fatalf("there is no %q to press in:\n%s", text, v.text())
	}
	_, err := chromedp.RunResponse(v.ctx, chromedp.Click(path))
	testkit.Must(v.t, err)
	return v
}

func (v viewer) fill(name, text string) viewer {
	v.t.Helper()
	evaluate[string](v, fmt.Sprintf(`document.querySelector("main [name=%s]").value = %q`, name, text))
	return v
}

func (v viewer) text() string { return evaluate[string](v, "document.body.innerText") }

// texts returns the text of each element that a selector finds.
func (v viewer) texts(selector string) []string {
	return evaluate[[]string](v, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.innerText)`, selector))
}

// unfold opens all that shows only when asked for.
func (v viewer) unfold() viewer {
	evaluate[bool](v, `document.querySelectorAll("details").forEach(d => d.open = true), true`)
	return v
}

func (v viewer) shows(texts ...string) viewer {
	v.t.Helper()
	all := v.text()
	for _, text := range texts {
		if unwanted, not := strings.CutPrefix(text, "!"); strings.Contains(all, unwanted) == not {
			v.t.Fatalf("want %q in:\n%s", text, all)
		}
	}
	return v
}

// unfit finds what no page should say: a word that once had two senses, or a backtick that stands for code.
var unfit = regexp.MustCompile("(?i).{0,40}(\\b(holds?|held|holding|conditions?)\\b|`).{0,40}")

// ownWords is a page's text, less what is quoted from the law, from the procedure's papers, or as it was typed.
const ownWords = `{
	const page = document.body.cloneNode(true);
	page.querySelectorAll("article, #procedure, pre, code, textarea, .diff, .k-call p").forEach(e => e.remove());
	page.textContent
}`

// look checks that the page fits a phone, that no text became markup, and that its words are everyday ones. With
// BAILIFF_TEST_SHOTS set to a folder, it also leaves pictures there.
func (v viewer) look(name string) viewer {
	v.t.Helper()
	dir := os.Getenv("BAILIFF_TEST_SHOTS")
	for _, view := range []struct {
		width  int64
		scheme string
	}{{390, "dark"}, {390, "light"}, {1200, "dark"}, {1200, "light"}} {
		v.do(chromedp.EmulateViewport(view.width, 500))
		if evaluate[bool](v, `[document.documentElement, ...document.querySelectorAll(".card")].some(e => e.scrollWidth > e.clientWidth + 1)`) {
			v.t.Errorf("%s is wider than a window of %d", name, view.width)
		}
		if dir != "" {
			_, err := chromedp.Call(v.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.scheme}}})
			testkit.Must(v.t, err)
			picture, err := chromedp.Run(v.ctx, chromedp.FullScreenshot(100))
			testkit.Must(v.t, err)
			testkit.Must(v.t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d-%s-%s.png", view.width, view.scheme, name)), picture, 0o600))
		}
	}
	if evaluate[bool](v, `!!document.querySelector("main img, main script, main [style]")`) {
		v.t.Errorf("text became markup in %s", name)
	}
	if found := unfit.FindAllString(evaluate[string](v, ownWords), 3); found != nil {
		v.t.Errorf("%s says %q", name, found)
	}
	return v
}

// serve runs a command that serves pages until the test ends, and returns the link that it prints.
func serve(m *testkit.Machine, dir string, args ...string) string {
	cmd := m.Command(dir, "bailiff", args...)
	out, err := cmd.StdoutPipe()
	testkit.Must(m.T, err)
	testkit.Must(m.T, cmd.Start())
	m.T.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	line, err := bufio.NewReader(out).ReadString('\n')
	testkit.Must(m.T, err)
	return linkIn(line)
}

func linkIn(text string) string { return regexp.MustCompile(`http://\S+`).FindString(text) }
