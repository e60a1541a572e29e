package proc

import (
	"os"
	"slices"
	"testing"
	"time"
)

func TestListHasThisProcess(t *testing.T) {
	all, err := List()
	i := slices.IndexFunc(all, func(p Process) bool { return p.PID == os.Getpid() })
	if err != nil || i < 0 {
		t.Fatalf("not among %d processes: %v", len(all), err)
	}
	p := all[i]
	if age := time.Since(p.Since); !slices.Equal(p.Args, os.Args) || p.Parent != os.Getppid() || p.Memory <= 0 || age < -time.Second || age > time.Hour {
		t.Errorf("%+v", p)
	}
	if self, parent := Of(p.PID), Of(p.Parent); !self.Under(parent) || parent.Under(self) || self.Under(self) {
		t.Error("a process is under its parent, and not under itself or its child")
	}
}

func TestMeasure(t *testing.T) {
	if s, err := Measure(); err != nil || s.FreePercent <= 0 || s.FreePercent > 100 || s.Load < 0 || s.Processors < 1 {
		t.Errorf("%+v, %v", s, err)
	}
}
