package judgecmd

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/judge/seal"
)

type sealFlags struct {
	file, source, image string
	verify, asJSON      bool
}

func sealCommand(env *command.Env) *cobra.Command {
	var f sealFlags
	cmd := &cobra.Command{
		Use:   "seal",
		Short: "Freeze the judge as an OCI image, or derive its digest again",
		Long: `Writes the digest of the judge's image to ` + seal.FileName + `, for you to commit. Every
verdict then says whether the judge that gave it matched.

In Bailiff's own source, or with --source, the judge is built from source.
Elsewhere the running program is sealed. --verify always builds from source.`,
		Example: "  bailiff judge seal --image judge.tar\n  bailiff judge seal --verify --source ~/src/bailiff",
		Args:    cobra.NoArgs,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if f.verify {
				return nil
			}
			return command.OperatorOnly(cmd, args)
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd, env) },
	}
	cmd.Flags().StringVar(&f.file, "seal", "", "the seal `FILE` (default: "+seal.FileName+" at the top of the repository)")
	cmd.Flags().StringVar(&f.source, "source", "", "build from Bailiff's source in this `FOLDER`")
	cmd.Flags().StringVar(&f.image, "image", "", "also write the image to this `FILE`, as an OCI archive")
	cmd.Flags().BoolVar(&f.verify, "verify", false, "derive the digest from source, and compare it with the seal")
	command.JSONFlag(cmd, &f.asJSON)
	return cmd
}

func (f sealFlags) run(cmd *cobra.Command, env *command.Env) error {
	dir, err := top()
	if err != nil {
		return err
	}
	f.file = cmp.Or(f.file, filepath.Join(dir, seal.FileName))
	if f.source == "" && seal.IsSource(dir) {
		f.source = dir
	}
	old := seal.Seal{Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if f.verify {
		if old, err = seal.Read(f.file); err != nil {
			return err
		} else if f.source == "" {
			return command.Misuse("--verify builds the judge again: name Bailiff's source with --source")
		}
	}
	running, err := seal.Running()
	if err != nil {
		return err
	}
	image := running
	if f.source != "" {
		out, err := os.MkdirTemp("", "bailiff-seal")
		if err != nil {
			return err
		}
		defer os.RemoveAll(out)
		if image, err = seal.Build(cmd.Context(), f.source, old.Platform, out); err != nil {
			return err
		}
	}
	derived, err := image.Seal()
	if err == nil && f.image != "" {
		err = image.Save(f.image)
	}
	if err == nil && !f.verify {
		old, err = derived, derived.Write(f.file)
	}
	if err != nil {
		return err
	}
	return f.print(env, old, derived, running.Digest)
}

func (f sealFlags) print(env *command.Env, sealed, derived seal.Seal, running string) (err error) {
	ok := sealed.Digest == derived.Digest
	switch {
	case f.asJSON:
		err = env.JSON(struct {
			OK bool `json:"ok"`
			seal.Seal
			Derived string `json:"derived"`
			Running string `json:"running"`
		}{ok, sealed, derived.Digest, running})
	case !ok:
		env.Printf("The source does not give the sealed judge.\n")
		env.Table([][]string{{"sealed", sealed.Digest, sealed.Go}, {"derived", derived.Digest, derived.Go}})
		if sealed.Go != derived.Go {
			env.Warnf("hint: the Go versions differ: try again with GOTOOLCHAIN=%s", sealed.Go)
		}
	case f.verify:
		env.Printf("The source gives the sealed judge, %s.\n", sealed.Digest)
	default:
		env.Printf("Sealed %s (%s, %s).\nCommit %s.\n", sealed.Digest, sealed.Go, sealed.Platform, f.file)
	}
	if !ok {
		return errors.Join(err, command.ErrFinding)
	}
	if !f.asJSON && running != sealed.Digest {
		env.Warnf("The running program is another build, and its verdicts will say so. `make build` in the source builds the sealed one.")
	}
	return err
}
