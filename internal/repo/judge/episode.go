package judge

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"bailiff/internal/repo/judge/protocol"
	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/repo/judge/survival"
)

// leakGrace is how long a process that an episode started may outlast it.
const leakGrace = time.Second

// table plays one episode after another. An agent's process is kept between
// them, and is started afresh after a failure.
type table struct {
	*Judge
	slot    int
	game    protocol.World
	remote  *remoteWorld
	players [2]*player
}

// player is a running agent.
type player struct {
	*sandbox.Process
	conn *protocol.Conn
	own  []int // the processes it had when it was ready
}

// fault is an agent's failure, which ends an episode and not the evaluation.
type fault struct{ ending, detail string }

func (f *fault) Error() string { return f.detail }

func (t *table) close() {
	for _, p := range t.players {
		if p != nil {
			p.Close()
		}
	}
	if t.remote != nil {
		t.remote.close()
	}
}

// match is one episode to play.
type match struct {
	index, arm int
	seed       uint64
	task       *task // nil in a game
}

// play returns an episode however the agent behaves, and the texts to keep of
// it. An error is the judge's or the world's, or an outage.
func (t *table) play(ctx context.Context, m match) (e store.Episode, kept map[string]string, err error) {
	start := time.Now()
	e.Index, e.Arm = m.index, m.arm
	if m.task != nil {
		kept, err = t.playTask(ctx, t.agents[m.arm], m.task, &e)
	} else {
		err = t.playSteps(ctx, m.arm, m.seed, &e)
		e.Idle = err != nil && e.Steps == 0
	}
	if f, ok := errors.AsType[*fault](err); ok {
		e.Ending, e.Detail, e.Score, err = f.ending, f.detail, t.world.manifest.MinScore, nil
	}
	e.Detail, e.Seconds = t.agents[m.arm].note(e.Detail), time.Since(start).Seconds()
	e.Utility = e.Score - cost(e.Usage, t.limits)
	return e, kept, cmp.Or(ctx.Err(), err) // an agent that we killed has not crashed
}

// cost is 0.5 for the whole allowance: half for CPU time, and half for memory over time.
func cost(u sandbox.Usage, l store.Limits) float64 {
	seconds := l.Episode.Seconds()
	return min(u.CPUSeconds/(float64(l.CPUs)*seconds), 1)/4 + min(u.MemorySeconds/(float64(l.Memory)/(1<<30)*seconds), 1)/4
}

func (t *table) specOf(a *agent) sandbox.Spec {
	spec := a.spec
	spec.Limits, spec.Slot = t.limits.Limits, t.slot
	return spec
}

func (t *table) reset(ctx context.Context, seed uint64) (protocol.State, error) {
	if t.game == nil && t.world.argv == nil {
		t.game = new(survival.World)
	} else if t.game == nil {
		remote, err := startWorld(ctx, t.world.argv)
		if err != nil {
			return protocol.State{}, err
		}
		t.game, t.remote = remote, remote
	}
	return t.game.Reset(seed)
}

func (t *table) playSteps(ctx context.Context, arm int, seed uint64, e *store.Episode) error {
	state, err := t.reset(ctx, seed)
	if err != nil {
		return fmt.Errorf("the world failed: %w", err)
	}
	if t.players[arm] == nil {
		process, err := t.box.Start(ctx, t.specOf(t.agents[arm]))
		if err != nil {
			return fmt.Errorf("starting the sandbox: %w", err)
		}
		t.players[arm] = &player{Process: process, conn: protocol.NewConn(process.Stdin, process.Stdout)}
	}
	p := t.players[arm]
	p.Begin()
	err = (&conversation{p, t.game, t.world.manifest, t.limits, t.limits.Episode}).run(state, e)
	e.Usage = p.Usage()
	if _, failed := errors.AsType[*fault](err); (err == nil || failed) && p.Breach() != "" {
		err = &fault{store.Crash, p.Breach()}
	}
	if err != nil {
		p.Close()
		t.players[arm] = nil
	}
	return err
}

// conversation is the judge's side of one episode of a game.
type conversation struct {
	*player
	game     protocol.World
	manifest protocol.Manifest
	limits   store.Limits
	left     time.Duration // only the agent's own time counts, so a slow world costs it nothing
}

func (c *conversation) ask(method string, params []byte, result any) error {
	start, wait := time.Now(), min(c.limits.Reply, c.left)
	err := c.conn.Call(start.Add(wait), method, params, result)
	c.left -= time.Since(start)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, protocol.ErrInvalid):
		return &fault{store.InvalidReply, err.Error()}
	case !errors.Is(err, os.ErrDeadlineExceeded):
		return &fault{store.Crash, c.Failure()}
	case wait < c.limits.Reply:
		return &fault{store.EpisodeTimeout, fmt.Sprintf("it took more than %s over the episode", c.limits.Episode)}
	}
	return &fault{store.StepTimeout, fmt.Sprintf("it did not answer %s within %s", method, wait)}
}

func (c *conversation) tell(method string, params any) error {
	data, err := json.Marshal(params)
	if err != nil {
		return err
	}
	return c.ask(method, data, nil)
}

func (c *conversation) run(state protocol.State, e *store.Episode) error {
	if c.own == nil {
		if err := c.tell("initialize", map[string]any{"manifest": c.manifest}); err != nil {
			return err
		}
		c.own = c.Pids()
	}
	if err := c.tell("begin_episode", struct{}{}); err != nil {
		return err
	}
	if err := c.steps(state, e); err != nil {
		return err
	}
	ending := map[string]any{"termination": e.Ending, "score": e.Score, "utility": e.Score - cost(c.Usage(), c.limits)}
	if err := c.tell("end_episode", ending); err != nil {
		return err
	}
	if n := c.Strays(c.own, leakGrace); n > 0 {
		return &fault{store.Leaked, leftRunning(n)}
	}
	return nil
}

func leftRunning(n int) string { return fmt.Sprintf("it left %d of its processes running", n) }

func (c *conversation) steps(state protocol.State, e *store.Episode) error {
	trajectory := newDigest()
	defer func() { e.Trajectory = hex.EncodeToString(trajectory.Sum(nil)) }()
	all, _ := json.Marshal(c.manifest.Actions) // strings always encode
	var turn []byte
	for ; !state.Terminal && !state.Truncated && e.Steps < c.manifest.MaxSteps; e.Steps++ {
		legal, spelled := c.manifest.Actions, all
		if len(state.Legal) > 0 {
			legal = state.Legal
			spelled, _ = json.Marshal(legal)
		}
		if len(state.Observation) == 0 {
			return errors.New("the world failed: it gave no observation")
		}
		turn = strconv.AppendInt(append(turn[:0], `{"t":`...), int64(e.Steps), 10)
		turn = append(append(turn, `,"observation":`...), state.Observation...)
		turn = append(append(append(turn, `,"legal_actions":`...), spelled...), '}')
		var move protocol.Move
		err := c.ask("step", turn, &move)
		switch invalid := move.Prediction.Check(c.manifest.Targets); {
		case err != nil:
			return err
		case move.Action == "":
			return &fault{store.InvalidReply, "its answer to a step has no result.action"}
		case invalid != nil:
			return &fault{store.InvalidReply, invalid.Error()}
		case !slices.Contains(legal, move.Action):
			return &fault{store.IllegalAction, fmt.Sprintf("%q was not legal at step %d", move.Action, e.Steps)}
		}
		_, _ = trajectory.Write(turn)
		_, _ = io.WriteString(trajectory, move.Action+"\n")
		if state, err = c.game.Step(move.Action); err == nil {
			err = e.Prediction.Score(move.Prediction, c.manifest.Targets, state.Outcomes)
		}
		if err != nil {
			return fmt.Errorf("the world failed: %w", err)
		}
	}
	e.Score, e.Ending = state.Score, store.Truncated
	if state.Terminal {
		e.Ending = store.Terminal
	}
	return nil
}
