package recordcmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/record"
)

func proveCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "prove SESSION SEQ...",
		Short:   "Prove lines of a record without showing the others",
		GroupID: command.Record,
		Long:    "Print a bundle that anyone can check offline with `bailiff verify`. SEQ is a line's number in `bailiff log`.",
		Example: "  bailiff prove 3f9c 12 13 > proof.json",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			var seqs []int64
			for _, arg := range args[1:] {
				seq, err := strconv.ParseInt(arg, 10, 64)
				if err != nil {
					return command.Misuse("%q is not a line number", arg)
				}
				seqs = append(seqs, seq)
			}
			s, err := session.Find(env.Home, args[0])
			if err != nil {
				return err
			}
			bundle, err := prove(s, seqs)
			if errors.Is(err, evidence.ErrUnsealed) {
				_, syncErr := drain.Run(cmd.Context(), env.Home, drain.Options{Now: env.Now})
				if bundle, err = prove(s, seqs); err != nil {
					err = errors.Join(err, syncErr)
				}
			}
			if err != nil {
				return err
			}
			return env.JSON(bundle)
		},
	}
	cmd.Flags().Bool("json", true, "print JSON, which a bundle always is")
	return cmd
}

func prove(s *session.Session, seqs []int64) (record.Bundle, error) {
	keys, err := link.CourtKeys(s.Home)
	if err != nil {
		return record.Bundle{}, err
	}
	return evidence.Prove(s, keys, seqs...)
}

// maxBundle is far above a proof of thousands of lines.
const maxBundle = 64 << 20

// readBundle also takes a pipe, as in `bailiff verify /dev/stdin`.
func readBundle(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	tooLarge := fmt.Errorf("%s is not a bundle: one is at most %d MB", path, maxBundle>>20)
	if info, err := f.Stat(); err == nil && info.Size() > maxBundle {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(f, maxBundle+1))
	if len(data) > maxBundle {
		return nil, tooLarge
	}
	return data, err
}

func (o verifyOptions) bundle(env *command.Env, path string, data []byte) error {
	var b record.Bundle
	if err := json.Unmarshal([]byte(files.Text(data)), &b); b.Version > record.Version {
		return &record.NewerError{What: path, Version: b.Version}
	} else if err != nil || b.Version == 0 {
		return command.Hint(fmt.Errorf("%s is not a bundle", path),
			"make one with `bailiff prove` or a statement with `bailiff attest -o`, or give a session's id to check its whole chain")
	}
	keys, err := link.CourtKeys(env.Home)
	if err != nil {
		return err
	}
	c, lines, err := b.Verify(append(keys, o.keys...)...)
	report := struct {
		OK      bool          `json:"ok"`
		Session string        `json:"session,omitempty"`
		Lodged  time.Time     `json:"lodged,omitzero"`
		Lines   []record.Line `json:"lines,omitempty"`
		Problem string        `json:"problem,omitempty"`
		Unknown string        `json:"unknown,omitempty"`
	}{OK: err == nil, Session: strings.TrimPrefix(c.Origin, record.OriginPrefix), Lines: lines}
	var text string
	if err == nil {
		report.Lodged = b.Seal.Receipt.Leaf.Time
		text = fmt.Sprintf("%s: ok: sealed by %s, and on the register since %s",
			report.Session, b.Seal.Receipt.Leaf.Agent, report.Lodged.Format(time.RFC3339))
		for _, line := range lines {
			text += fmt.Sprintf("\n%6d  %-10s %s", line.Seq, line.Kind, plain.Line(entry.Summary(line), 600))
		}
	} else if _, _, own := b.Verify(b.CourtKey); own == nil {
		report.Unknown = "the proofs hold, but under a register that this machine does not know. If you trust its key, add --key '" + b.CourtKey + "'"
		text = "UNKNOWN: " + report.Unknown
	} else {
		report.Problem = own.Error()
		text = "FAILED: " + report.Problem
	}
	if o.asJSON {
		err = env.JSON(report)
	} else {
		env.Printf("%s\n", text)
		err = nil
	}
	if err == nil && !report.OK {
		return command.ErrFinding
	}
	return err
}
