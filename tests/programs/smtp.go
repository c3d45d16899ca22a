package programs

import (
	"context"
	"path/filepath"
)

// SMTP is aiosmtpd, which keeps each message that it takes as a file.
type SMTP struct {
	*Process
	URL string
	// Inbox is the folder of messages.
	Inbox string
}

// StartSMTP runs a server in a folder.
func StartSMTP(dir string) (*SMTP, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	address := "127.0.0.1:" + port
	command := Command(context.Background(), "aiosmtpd", "--nosetuid", "--listen", address, "--class", "aiosmtpd.handlers.Mailbox", "maildir")
	command.Dir = dir
	process, err := Start(command, Listening(address))
	return &SMTP{Process: process, URL: "smtp://" + address, Inbox: filepath.Join(dir, "maildir", "new")}, err
}
