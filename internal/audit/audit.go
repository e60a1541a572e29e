// Package audit replays the launchers' own transcripts through the claim check.
// It needs no install, changes nothing and sends nothing.
package audit

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/sys/home"
)

// Options says what to audit.
type Options struct {
	Paths []string  // files and folders
	Since time.Time // replies and calls before it are read, and not reported
	Home  home.Home // whose rules are today's; it need not exist
	// Claims asks for every claim in Result.All, and not only the findings.
	Claims bool
	// Progress is told, one call at a time, how many bytes have been read.
	Progress func(done, total int64)

	config home.Config
}

// maxWorkers bounds memory, as each worker holds a line of any length.
const maxWorkers = 4

// job is one transcript, with those of its subagents.
type job struct {
	files []*launcher.Transcript
	size  int64
	found replayed
}

// Run audits the transcripts. A file that cannot be read is named in the result, and is no error.
func Run(ctx context.Context, o Options) (*Result, error) {
	result := &Result{Groups: []Group{}, Findings: []Finding{}, Weakened: []Weakened{}, WouldHold: []Hold{}, Unknown: []string{}, Problems: []string{}}
	paths, err := transcripts.Find(o.Paths...)
	if err != nil && len(paths) == 0 {
		return nil, err
	} else if err != nil {
		result.Problems = strings.Split(err.Error(), "\n")
	}
	o.config, _ = o.Home.Config() // `bailiff doctor` reports a fault in it
	result.WouldStop, result.WouldSave = []Risk{}, []Risk{}
	jobs := plan(paths, o.Since, result)
	queue := make(chan *job, len(jobs))
	for _, j := range slices.SortedStableFunc(slices.Values(jobs), func(a, b *job) int { return cmp.Compare(b.size, a.size) }) {
		queue <- j
	}
	close(queue)

	var wg sync.WaitGroup
	var mu sync.Mutex
	var done int64
	for range min(maxWorkers, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			places := map[string]*place{}
			for j := range queue {
				j.found = replay(ctx, j.files, o, places)
				mu.Lock()
				done += j.size
				if o.Progress != nil {
					o.Progress(done, result.Bytes)
				}
				mu.Unlock()
			}
		})
	}
	wg.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result.gather(jobs)
	if !o.Claims {
		result.All = nil
	}
	return result, nil
}

// plan recognises each file, and puts subagents' transcripts with their session's. The jobs are oldest first.
func plan(paths []string, since time.Time, result *Result) (jobs []*job) {
	type id struct {
		launcher launcher.Name
		session  string
	}
	sessions := map[id]*job{}
	var helpers []*job
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() == 0 {
			continue
		}
		t, err := transcripts.Open(path)
		if errors.Is(err, transcripts.ErrUnknownFormat) {
			result.Unknown = append(result.Unknown, path)
			continue
		} else if err != nil {
			result.Problems = append(result.Problems, err.Error())
			continue
		}
		j := &job{files: []*launcher.Transcript{t}, size: t.Size}
		if t.Helper.ID != "" {
			helpers = append(helpers, j)
		} else if !t.Modified.Before(since) {
			jobs = append(jobs, j)
			if key := (id{t.Launcher, t.Session}); sessions[key] == nil || sessions[key].size < j.size {
				sessions[key] = j
			}
		}
	}
	for _, h := range helpers {
		if j := sessions[id{h.files[0].Launcher, h.files[0].Session}]; j != nil {
			j.files, j.size = append(j.files, h.files[0]), j.size+h.size
		}
	}
	for _, j := range jobs {
		result.Files, result.Bytes = result.Files+len(j.files), result.Bytes+j.size
	}
	// Of two copies of a reply, the one in the older session is kept, and then the one in the longer file.
	slices.SortStableFunc(jobs, func(a, b *job) int {
		return cmp.Or(a.files[0].Started.Compare(b.files[0].Started), cmp.Compare(b.size, a.size))
	})
	return jobs
}
