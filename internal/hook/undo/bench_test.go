package undo_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"bailiff/internal/testkit"
)

// Each hook of a call that cannot be seen into, against a snapshot in a shadow git repository, as the ratio of the medians.
func BenchmarkSaving(b *testing.B) {
	for _, n := range []int{1000, 20_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			m := testkit.Installed(b)
			files := map[string]string{}
			for i := range n {
				files[fmt.Sprintf("pkg/p%d/m%d/f%d.py", i/200, i/10, i)] = fmt.Sprintln("x =", i)
			}
			root := m.Repo(files)
			time.Sleep(1100 * time.Millisecond) // git trusts only times that are older than its index
			m.Git(root, "status")
			shadow := func(args ...string) {
				m.Git(root, append([]string{"--git-dir", filepath.Join(m.Dir, "shadow"), "--work-tree", root}, args...)...)
			}
			shadow("init", "-q")
			s := m.Start(root)
			var ours, theirs []time.Duration
			for b.Loop() {
				testkit.WriteFiles(b, root, map[string]string{"src/app.py": time.Now().String()})
				start := time.Now()
				s.Shell("./tool", 0, "")
				between := time.Now()
				shadow("add", "-A")
				shadow("write-tree")
				ours, theirs = append(ours, between.Sub(start)/2), append(theirs, time.Since(between))
			}
			slices.Sort(ours)
			slices.Sort(theirs)
			b.ReportMetric(ours[len(ours)/2].Seconds()*1000, "ms/hook")
			b.ReportMetric(float64(ours[len(ours)/2])/float64(theirs[len(theirs)/2]), "x-shadow-git")
			s.Exec("rm src/app.py")
			m.Bailiff(root, "undo", "--yes").Want(0).Says("put back src/app.py")
		})
	}
}
