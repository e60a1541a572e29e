// Package judge runs agents in a world, scores them, and says with a known
// error rate whether a change helped.
//
// [Judge.Open] freezes the agents and the world and checks the host. [Judge.Evaluate]
// then plays episodes, records each in the store, and signs the verdict.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/seal"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// minFreeDisk is what the store and the temporary folder must each have.
const minFreeDisk = 256 << 20

// Options say what is judged, and where.
type Options struct {
	Store  store.Store
	World  string
	Agents []string
	Access              // for every agent
	Limits store.Limits // a zero field takes the world's own
	Engine string       // "" for the first that works
	Jobs   int          // 0 for as many as the cores allow
	Dir    string       // whose commit a verdict names
	Commit string       // if set, what must be checked out, unchanged
	Seal   string       // the seal file, which need not exist
	// USDPerMillionTokens prices the episodes whose launcher reports only tokens.
	USDPerMillionTokens float64
}

// Judge needs only its Options set. Open fills in the rest, and the caller must Close it.
type Judge struct {
	Options
	Sitting store.Sitting
	Digest  string // of the running judge's image
	Sealed  string // how it stands to the seal

	scratch string
	world   world
	limits  store.Limits
	agents  []*agent
	box     sandbox.Box
}

// Open makes every check that can be made before an episode, and returns
// everything that would stop an evaluation.
func (j *Judge) Open(ctx context.Context) []error {
	o := j.Options
	var sealErr error
	var hashing sync.WaitGroup
	hashing.Go(func() { sealErr = j.compareSeal() })

	problems := append(o.Store.Problems(), j.findCommit(), freeDisk(string(o.Store)), freeDisk(os.TempDir()))
	var err, worldErr error
	if j.scratch, err = os.MkdirTemp("", "bailiff-judge"); err != nil {
		problems = append(problems, err)
		o.World, o.Agents = DefaultWorld, nil // nothing can be copied, but the sandbox can still be tried
	}
	j.world, worldErr = j.openWorld(ctx, o.World, filepath.Join(j.scratch, "tasks"))
	if worldErr != nil {
		problems = append(problems, fmt.Errorf("the world %s: %w", o.World, worldErr))
	}
	j.limits = j.world.limits
	j.limits.Memory, j.limits.Processes = cmp.Or(o.Limits.Memory, j.limits.Memory), cmp.Or(o.Limits.Processes, j.limits.Processes)
	j.limits.Reply, j.limits.Episode = cmp.Or(o.Limits.Reply, j.limits.Reply), cmp.Or(o.Limits.Episode, j.limits.Episode)
	j.Jobs = cmp.Or(o.Jobs, min(max(runtime.NumCPU()/j.limits.CPUs, 2), runtime.NumCPU(), 16))
	for i, name := range o.Agents {
		a, err := j.loadAgent(name, filepath.Join(j.scratch, strconv.Itoa(i)))
		if err == nil {
			j.agents, err = append(j.agents, a), j.checkHidden(a.spec)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("the agent %s: %w", new(agent).note(name), err))
		}
	}
	if len(o.Agents) == 2 && worldErr == nil {
		problems = append(problems, enoughTasks(len(j.world.tasks)))
	}
	if len(o.Agents) == 0 {
		problems = append(problems, j.checkHidden(sandbox.Spec{}))
	}
	j.box, err = sandbox.Find(ctx, o.Engine, j.limits.Limits)
	if err == nil && worldErr == nil {
		problems = append(problems, j.tryChecks(ctx)...)
	}
	j.Sitting.Sandbox, j.Sitting.Hardware, j.Sitting.Jobs = j.box, hardware(ctx), j.Jobs
	hashing.Wait()
	return slices.DeleteFunc(append(problems, err, sealErr), func(err error) bool { return err == nil })
}

// Close removes the frozen copies.
func (j *Judge) Close() { _ = files.RemoveAll(j.scratch) } // it is in the temporary folder

// hidden returns the host paths that no agent may see.
func (j *Judge) hidden() []string {
	paths := []string{string(j.Store), filepath.Join(j.scratch, "tasks")}
	for _, t := range j.world.tasks {
		paths = append(paths, t.hidden...)
	}
	return paths
}

func (j *Judge) checkHidden(spec sandbox.Spec) error {
	for _, path := range j.hidden() {
		if mount, exposed := spec.Exposes(path); exposed {
			return fmt.Errorf("the sandbox would show %s, which must stay hidden, as part of %s", path, mount)
		}
	}
	return nil
}

func (j *Judge) compareSeal() error {
	image, err := seal.Running()
	if err != nil {
		return fmt.Errorf("finding the judge's own digest: %w", err)
	}
	j.Digest, j.Sealed = image.Digest, store.SealDiffers
	switch sealed, err := seal.Read(j.Seal); {
	case errors.Is(err, os.ErrNotExist):
		j.Sealed = store.NoSeal
	case err != nil:
		return err
	case sealed.Digest == j.Digest:
		j.Sealed = store.SealMatched
	default:
		return fmt.Errorf("this program (%.19s) is not the judge that %s seals (%.19s), so it gives no verdict\n"+
			"run the sealed program, or have the operator seal this one with `bailiff judge seal`", j.Digest, j.Seal, sealed.Digest)
	}
	return nil
}

func (j *Judge) findCommit() error {
	repo, ok := git.Find(j.Dir)
	if ok {
		changes, err := repo.Run("status", "--porcelain", "--untracked-files=no")
		j.Sitting.Commit = repo.Head()
		j.Sitting.Dirty = j.Sitting.Commit != "" && (err != nil || changes != "")
	}
	if j.Commit == "" {
		return nil
	}
	if !ok {
		return fmt.Errorf("the commit %s is under review, and this is not a repository", j.Commit)
	}
	switch want, _ := repo.Run("rev-parse", "--verify", "--end-of-options", j.Commit+"^{commit}"); {
	case j.Sitting.Commit == "" || len(want) < len(j.Sitting.Commit) || want[:len(j.Sitting.Commit)] != j.Sitting.Commit:
		return fmt.Errorf("the commit %s is under review, but %.12s is checked out", j.Commit, cmp.Or(j.Sitting.Commit, "nothing"))
	case j.Sitting.Dirty:
		return fmt.Errorf("the commit %s is under review, but tracked files have uncommitted changes", j.Commit)
	}
	return nil
}

// freeDisk checks the disk that holds dir, or would.
func freeDisk(dir string) error {
	usage, err := disk.Usage(dir)
	switch {
	case errors.Is(err, os.ErrNotExist) && filepath.Dir(dir) != dir:
		return freeDisk(filepath.Dir(dir))
	case err != nil:
		return fmt.Errorf("measuring the free space in %s: %w", dir, err)
	case usage.Free < minFreeDisk:
		return fmt.Errorf("%s has %d MiB free, and the judge needs %d", dir, usage.Free>>20, minFreeDisk>>20)
	}
	return nil
}

// hardware leaves out what the host does not tell.
func hardware(ctx context.Context) store.Hardware {
	h := store.Hardware{Platform: runtime.GOOS + "/" + runtime.GOARCH, Cores: runtime.NumCPU()}
	if cpus, err := cpu.InfoWithContext(ctx); err == nil && len(cpus) > 0 {
		h.CPU = cpus[0].ModelName
	}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		h.Memory = memory.Total
	}
	return h
}
