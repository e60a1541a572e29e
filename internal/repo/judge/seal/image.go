// Package seal freezes the judge as an OCI image whose digest anyone can derive
// again. The image is composed from bytes, here, so that its digest depends on
// the program alone, and on no container engine or library version.
package seal

import (
	"archive/tar"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
)

const mediaType = "application/vnd.oci.image."

// Image holds one file, /bailiff.
type Image struct {
	Digest            string // of its manifest
	program, platform string
	layer             blob
	config, manifest  string
}

type blob struct {
	digest string
	size   int64
}

func blobOf(text string) blob {
	return blob{fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))), int64(len(text))}
}

func (b blob) descriptor(kind string) string {
	return fmt.Sprintf(`{"digest":%q,"mediaType":"%s%s","size":%d}`, b.digest, mediaType, kind, b.size)
}

func (b blob) path() string { return "blobs/" + strings.Replace(b.digest, ":", "/", 1) }

// compose returns the image of the program at path, built for a platform such as linux/amd64.
func compose(program, platform string) (*Image, error) {
	im, hash := &Image{program: program, platform: platform}, sha256.New()
	size, err := im.writeLayer(hash)
	if err != nil {
		return nil, err
	}
	system, arch, _ := strings.Cut(platform, "/")
	im.layer = blob{fmt.Sprintf("sha256:%x", hash.Sum(nil)), size}
	im.config = fmt.Sprintf(`{"architecture":%q,"config":{"Entrypoint":["/bailiff","judge"]},"os":%q,"rootfs":{"diff_ids":[%q],"type":"layers"}}`,
		arch, system, im.layer.digest)
	im.manifest = fmt.Sprintf(`{"config":%s,"layers":[%s],"mediaType":"%smanifest.v1+json","schemaVersion":2}`,
		blobOf(im.config).descriptor("config.v1+json"), im.layer.descriptor("layer.v1.tar"), mediaType)
	im.Digest = blobOf(im.manifest).digest
	return im, nil
}

// Running returns the image of the running program.
func Running() (*Image, error) {
	program, err := "/proc/self/exe", error(nil) // still this program after an update has replaced the file
	if runtime.GOOS != "linux" {
		program, err = os.Executable()
	}
	if err != nil {
		return nil, err
	}
	return compose(program, runtime.GOOS+"/"+runtime.GOARCH)
}

// header has owner 0 and time 0.
func header(name string, mode, size int64) *tar.Header {
	return &tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: mode, Size: size, Format: tar.FormatUSTAR}
}

func (im *Image) writeLayer(w io.Writer) (size int64, err error) {
	f, err := os.Open(im.program)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	layer := tar.NewWriter(w)
	if err := layer.WriteHeader(header("bailiff", 0o555, info.Size())); err != nil {
		return 0, err
	}
	_, err = io.Copy(layer, f)
	const block = 512 // one for the header, then the padded file, then two that end the archive
	return 3*block + (info.Size()+block-1)/block*block, errors.Join(err, layer.Close())
}

// writeArchive writes the image as an OCI archive, which Podman and skopeo read.
func (im *Image) writeArchive(w io.Writer) error {
	archive := tar.NewWriter(w)
	for _, file := range [][2]string{
		{"oci-layout", `{"imageLayoutVersion":"1.0.0"}`},
		{"index.json", `{"manifests":[` + blobOf(im.manifest).descriptor("manifest.v1+json") + `],"schemaVersion":2}`},
		{blobOf(im.manifest).path(), im.manifest},
		{blobOf(im.config).path(), im.config},
	} {
		if err := archive.WriteHeader(header(file[0], 0o444, int64(len(file[1])))); err != nil {
			return err
		}
		if _, err := io.WriteString(archive, file[1]); err != nil {
			return err
		}
	}
	if err := archive.WriteHeader(header(im.layer.path(), 0o444, im.layer.size)); err != nil {
		return err
	}
	_, err := im.writeLayer(archive)
	return errors.Join(err, archive.Close())
}
