package operations

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/caddyserver/certmagic"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/clicks"
	"terse/app/domains"
	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/support"
)

var releaseToRecord = flag.String("release", "", "the version whose files TestRecordRelease writes to tests/released")

func TestRecordRelease(t *testing.T) {
	if *releaseToRecord == "" {
		t.Skip("it runs only with -release")
	}
	folder := filepath.Join(support.ReleasedFolder, *releaseToRecord)
	require.NoError(t, os.MkdirAll(folder, 0o755))
	for _, engine := range engines {
		t.Run(engine, func(t *testing.T) {
			t.Setenv("TERSE_TEST_DATABASE", engine)
			recordData(t, filepath.Join(folder, engine))
		})
	}
	app := startEverything(t)
	writePacked(t, filepath.Join(folder, "openapi.json.gz"), []byte(app.Get("/v1/openapi.json").Expect(http.StatusOK).Body))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "command-line.txt"),
		[]byte(strings.Join(commandLine(app.Installation), "\n")+"\n"), 0o644))
}

func recordData(t *testing.T, prefix string) {
	t.Helper()
	google := fakes.NewWebRisk(t)
	f := support.Furnish(t, google.Flags()...)
	late := f.Premium("late@example.com")
	lateLink := late.Alias("late", f.Pages)
	addRarerRecords(t, f, google)
	f.Clock.Freeze(f.Clock.Now())
	f.Stop()
	passkey := addPendingRecords(t, f)

	// A node with no worker changes nothing while it is asked.
	app := f.Another("--role=app", "--base-url="+f.URL)
	saved := releasedData{At: f.Clock.Now(), BaseURL: f.URL, LateKey: late.Key, Rows: support.RowsByTable(t, app), Visits: map[string]string{}}
	saved.Passkey, saved.LateCity = passkey, "Ōtaki"
	writePacked(t, prefix+".export.gz", []byte(f.Pat.On(app.Client).Get("/v1/export").Expect(http.StatusOK).Body))
	for table, rows := range saved.Rows {
		if table != "damaged_values" && table != "unmoved_quarters" { // A sound database has neither.
			assert.NotZero(t, rows, "the table %s has no record", table)
		}
	}
	owners := []string{
		"me", "urls", "stats", "members", "invitations", "domains", "webhooks", "notices",
		"imports/1", "urls/routed/history", "urls/routed/stats?system=iOS", "urls/routed/names", "urls/campaign/stats",
		"urls/visited/stats", "urls/stopped/appeal", "urls?q=cafe", "urls?sort=clicks", "clicks", "stats/shares", "tags", "utm-templates",
		"qr-style", "me/digest",
	}
	admins := []string{
		"admin/users", "admin/tiers", "admin/audit", "admin/blocklist", "admin/allowlist", "admin/anonymous-blocks", "admin/site",
		"admin/reports", "admin/upgrades",
	}
	for _, link := range f.Pat.On(app.Client).List("").Items {
		admins = append(admins, fmt.Sprint("admin/links/", link.ID))
	}
	for user, paths := range map[*harness.User][]string{f.Pat: owners, f.Editor: {"me"}, f.Root: admins} {
		for _, path := range paths {
			body := user.On(app.Client).Get("/v1/" + path).Expect(http.StatusOK).Body
			saved.Answers = append(saved.Answers, releasedAnswer{Key: user.Key, Path: "/v1/" + path, Body: json.RawMessage(body)})
		}
	}
	app.Stop()
	writePacked(t, prefix+".database.gz", dumpForRelease(t, f.Installation))

	visits := f.Another("--role=redirect")
	for _, name := range []string{
		"routed?a=1", "CAF%C3%89", "locked", "limited", "early", "spent", "deleted", "stopped", "Old1",
		"old1", "docs/v1.2/more", support.CustomHost + "/branded", support.CustomHost + "/",
	} {
		saved.Visits[name] = visitReleased(visits, name)
	}
	record := clicks.Record{
		LinkID: int64(lateLink.ID.(float64)), At: saved.At, Address: netip.MustParseAddr("203.0.113.9"), UserAgent: support.IPhoneAgent,
		Referrer: "https://news.example/", Country: "NZ", Destination: f.Pages, Source: "QR code",
		Region: "Wellington", City: saved.LateCity, Nonce: 7,
	}
	writePacked(t, prefix+".journal.gz", record.AppendTo(record.AppendTo(nil)))
	encoded, err := json.Marshal(saved)
	require.NoError(t, err)
	writePacked(t, prefix+".answers.gz", encoded)
}

// addRarerRecords fills the tables that furnish leaves empty.
func addRarerRecords(t *testing.T, f *support.Furnished, google *fakes.WebRisk) {
	t.Helper()
	ctx := t.Context()
	support.Invite(f.Pat, "viewer")
	f.Pat.WithHeader("Idempotency-Key", "once").Do(http.MethodPost, "/v1/urls", harness.Fields{"long_url": f.Page("once")}).
		Expect(http.StatusCreated)
	support.AwaitDeletion(t, f.App, support.DeleteAccount(f.SignIn(f.User("leaver@example.com"))).Expect(http.StatusSeeOther).Location)

	visit := fakes.ShlinkVisit{At: f.Clock.Now().Add(-support.OneDay), UserAgent: support.IPhoneAgent, Country: "DE"}
	shlink := fakes.StartShlink(t, &fakes.ShlinkLink{Code: "visited", LongURL: f.Page("visited"), Visits: []fakes.ShlinkVisit{visit}})
	support.AwaitPull(t, f.Session, support.StartPull(f.Session, shlink))
	f.Visit(f.Pat.Alias("erased", f.Page("erased")).Code).Expect(http.StatusFound)
	f.Pat.AwaitClicks("erased", 1)

	storage := domains.NewCertificateStorage(f.Server.DB)
	require.NoError(t, storage.Store(ctx, certmagic.StorageKeys.SitePrivateKey("acme", support.CustomHost), []byte("private key")))
	require.NoError(t, storage.Lock(ctx, support.CustomHost))
	t.Cleanup(func() { _ = storage.Unlock(ctx, support.CustomHost) })

	// These take days, a verdict on a public host, or a crash to come about.
	routed := f.Pat.Link("routed")
	id := int64(routed.ID.(float64))
	require.NoError(t, f.Server.DB.Write(ctx, func(tx *models.Tx) error {
		return errors.Join(
			tx.Create(&models.Pardon{LinkID: id, Destination: routed.LongURL, EndsAt: f.Clock.Now().Add(support.OneDay)}).Error,
			tx.Exec("INSERT INTO expiry_warnings (link_id, expires_at) VALUES (?, ?)", id, routed.ExpiresAt).Error,
			tx.Create(&models.Cancellation{SubscriptionHash: []byte("released"), EndedAt: f.Clock.Now()}).Error,
			tx.Create(&models.MailFailure{Recipient: "gone@example.com", Kind: "digest", Reason: "550", FailedAt: f.Clock.Now()}).Error,
			tx.Exec("INSERT INTO journals (id, segment) VALUES ('released', 1)").Error,
		)
	}))
	google.Follow(f.Clock.Now)
	for _, table := range []string{"recheck_days", "service_states", "feed_entries", "watched_pages"} {
		harness.Eventually(t, true, func() bool {
			f.Clock.Advance(time.Minute)
			return support.CountRows(t, f.App, table) > 0
		})
	}
	_, err := f.Server.LoginLinks.Issue(ctx, access.Operator, f.Root.Actor.UserID)
	require.NoError(t, err)
}

// addPendingRecords uses a node with no worker, which would finish them, on an address that allows passkeys. It returns Pat's.
func addPendingRecords(t *testing.T, f *support.Furnished) json.RawMessage {
	t.Helper()
	app := f.Another(append(support.MailFlags(fakes.NewSMTP(t)), "--role=app", support.AtPasskeyOrigin)...)
	defer app.Stop()
	support.SetSite(f.Root.On(app.Client), harness.Fields{"email_sign_in": true, "passkeys": true})
	support.AskForLink(app.NewSession(), "editor@example.com").Expect(http.StatusOK)
	f.Pat.On(app.Client).Delete("erased").Expect(http.StatusNoContent)
	device := support.AddPasskey(t, app.SignIn(f.Pat), support.Hostile)
	support.PasskeyAnswer(app.NewSession(), device)
	encoded, err := json.Marshal(device)
	require.NoError(t, err)
	return encoded
}

func dumpForRelease(t *testing.T, install *harness.Installation) []byte {
	t.Helper()
	if install.DatabaseURL == "" {
		file := filepath.Join(t.TempDir(), "copy.db")
		require.NoError(t, models.CopySQLite(t.Context(), filepath.Join(install.DataDir, models.SQLiteFile), file))
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		return content
	}
	dump, err := exec.Command(filepath.Join(programs.FindPostgres(), "pg_dump"), "--no-owner", "--inserts", install.DatabaseURL).Output()
	require.NoError(t, err)
	// Without psql's own commands it is plain SQL, which any version loads.
	return regexp.MustCompile(`(?m)^\\(un)?restrict .*$`).ReplaceAll(dump, nil)
}

func writePacked(t *testing.T, file string, content []byte) {
	t.Helper()
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(content)
	require.NoError(t, errors.Join(err, packer.Close(), os.WriteFile(file, packed.Bytes(), 0o644)))
}

// commandLine lists each command, each flag of each command, and each setting, from the binary's help.
func commandLine(install *harness.Installation) (names []string) {
	option, command := regexp.MustCompile(`--(\[no-\])?[a-z][a-z-]+|\$[A-Z_]+`),
		regexp.MustCompile(`(?m)^  ([a-z][a-z-]*(?: [a-z][a-z-]*)?)  `)
	help := install.MustRun("--help")
	shared := option.FindAllString(help, -1)
	for _, found := range command.FindAllStringSubmatch(help, -1) {
		names = append(names, found[1])
		for _, name := range option.FindAllString(install.MustRun(append(strings.Fields(found[1]), "--help")...), -1) {
			if !slices.Contains(shared, name) {
				names = append(names, found[1]+" "+name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(names, shared...))))
}
