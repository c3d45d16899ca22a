package fakes

import (
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/require"
)

// DNS is a name server on loopback. Every name has the address 127.0.0.1, and the TXT records that it is given.
type DNS struct {
	Address string

	mu      sync.Mutex
	texts   map[string][]string
	failing bool
}

// StartDNS runs a server that lasts as long as the test.
func StartDNS(t testing.TB) *DNS {
	t.Helper()
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	fake, started := &DNS{Address: conn.LocalAddr().String(), texts: map[string][]string{}}, make(chan struct{})
	server := &dns.Server{PacketConn: conn, Handler: dns.HandlerFunc(fake.answer), NotifyStartedFunc: func() { close(started) }}
	go func() { _ = server.ActivateAndServe() }()
	<-started
	t.Cleanup(func() { _ = server.Shutdown() })
	return fake
}

// Flag points Terse at the fake.
func (d *DNS) Flag() string { return "--dns-server=" + d.Address }

// SetTXT replaces a name's TXT records.
func (d *DNS) SetTXT(name string, values ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.texts[dns.Fqdn(name)] = values
}

// Fail makes every answer SERVFAIL, or stops that.
func (d *DNS) Fail(failing bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.failing = failing
}

func (d *DNS) answer(w dns.ResponseWriter, query *dns.Msg) {
	d.mu.Lock()
	defer d.mu.Unlock()
	reply, question := new(dns.Msg).SetReply(query), query.Question[0]
	reply.RecursionAvailable = true
	header := dns.RR_Header{Name: question.Name, Rrtype: question.Qtype, Class: dns.ClassINET}
	switch {
	case d.failing:
		reply.Rcode = dns.RcodeServerFailure
	case question.Qtype == dns.TypeA:
		reply.Answer = []dns.RR{&dns.A{Hdr: header, A: net.IPv4(127, 0, 0, 1)}}
	case question.Qtype == dns.TypeTXT:
		for _, text := range d.texts[strings.ToLower(question.Name)] {
			reply.Answer = append(reply.Answer, &dns.TXT{Hdr: header, Txt: []string{text}})
		}
	}
	_ = w.WriteMsg(reply)
}
