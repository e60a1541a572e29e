package courtcmd

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

func receiptCommand(env *command.Env) *cobra.Command {
	var json bool
	cmd := &cobra.Command{
		Use:     "receipt SHA256|FILE",
		Short:   "Find and verify the receipts for a document",
		Example: "  bailiff court receipt ~/.bailiff/sessions/codex/01a2/mandate.md",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			document, err := documentHash(args[0])
			if err != nil {
				return err
			}
			return withLink(env, func(l *link.Link) error {
				receipts, err := l.Find(cmd.Context(), document)
				if len(receipts) == 0 {
					return err
				} else if json {
					return errors.Join(err, env.JSON(receipts))
				}
				rows := [][]string{{"ENTRY", "LODGED", "BY", "KIND", "REF"}}
				for _, r := range receipts {
					rows = append(rows, []string{fmt.Sprint(r.Index), minute(r.Leaf.Time), r.Leaf.Agent, r.Leaf.Kind, r.Leaf.Ref})
				}
				env.Table(rows)
				return err
			})
		},
	}
	command.JSONFlag(cmd, &json)
	return cmd
}

func documentHash(hashOrPath string) (record.Hash, error) {
	if hash, err := record.ParseHash(strings.ToLower(hashOrPath)); err == nil {
		return hash, nil
	}
	f, err := os.Open(hashOrPath)
	if err != nil {
		return record.Hash{}, command.Misuse("that is neither 64 hex digits nor a file: %w", err)
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return record.Hash(sum.Sum(nil)), err
}

func forksCommand(env *command.Env) *cobra.Command {
	var json, acknowledge bool
	cmd := &cobra.Command{
		Use:     "forks",
		Short:   "Show the evidence that a register was rolled back or rewritten",
		Long:    "Exits 1 if there is any. A restore from backup looks the same, so ask whoever runs the Court.",
		Example: "  bailiff court forks\n  bailiff court forks --acknowledge",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if acknowledge {
				if err := command.OperatorOnly(cmd, nil); err != nil {
					return err
				}
			}
			forks, err := link.Forks(env.Home)
			if json {
				err = errors.Join(err, env.JSON(append([]link.Fork{}, forks...)))
			} else if len(forks) == 0 && err == nil {
				env.Printf("There is nothing to report.\n")
			}
			for _, fork := range forks {
				if !json {
					env.Printf("%s\n", fork)
				}
				if acknowledge {
					err = errors.Join(err, fork.Acknowledge())
				}
			}
			if err == nil && len(forks) > 0 && !acknowledge {
				return command.ErrFinding
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&acknowledge, "acknowledge", false, "stop reporting these; the evidence is kept")
	command.JSONFlag(cmd, &json)
	return cmd
}

func rotateCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "rotate [AGENT...]",
		Short:   "Give this machine's agents new keys; by default, all of them",
		Example: "  bailiff court rotate codex",
		PreRunE: command.OperatorOnly,
		RunE: func(cmd *cobra.Command, names []string) error {
			return withLink(env, func(l *link.Link) error {
				have, err := l.Names()
				if err != nil {
					return err
				} else if len(names) == 0 {
					names = have
				}
				for _, name := range names {
					if !slices.Contains(have, name) {
						return command.Misuse("no agent %q has a key here; these do: %s", name, strings.Join(have, ", "))
					}
					if err := l.Rotate(cmd.Context(), name); courtapi.Is(err, courtapi.CodeRevoked) {
						return command.Hint(err, "a revoked key cannot be rotated; `bailiff join` replaces it")
					} else if err != nil {
						return err
					}
					env.Printf("%s has a new key.\n", name)
				}
				return nil
			})
		},
	}
}
