package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
)

func writeArchive(name, folder string, pack func(io.Writer, fs.FS) error) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(pack(file, os.DirFS(folder)), file.Close())
}

func zipInto(out io.Writer, files fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(files), archive.Close())
}

func tarInto(out io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}
