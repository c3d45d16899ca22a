package redirect

import (
	"context"
	"net/netip"
	"net/url"
	"strings"

	"terse/internal/fault"
)

// Extract returns where a path leads, without a click. It spends the visits' allowance, or it would be the way to guess
// names at full speed.
func (s *Service) Extract(ctx context.Context, caller netip.Addr, domainID int64, path url.URL) (string, error) {
	visit := &Visit{Path: path.Path, RawPath: path.RawPath}
	name, previewing := nameIn(visit)
	if !strings.Contains(name, "/") {
		name = strings.TrimRight(name, "+")
	}
	now := s.db.Now()
	if err := s.limits.Visit(caller, now); err != nil {
		return "", err
	}
	answer, err := s.resolver.Resolve(domainID, name, now)
	if err != nil {
		return "", err
	}
	if answer.Outcome == UsedUp {
		answer = answer.Ended()
	}
	if answer.Outcome == Live && answer.Rest != "" {
		if rest, sound := forwardedPath(visit, len("/")+len(name)-len(answer.Rest), previewing); !sound {
			answer = Answer{}
		} else if err := s.forwardPath(ctx, &answer, rest, ""); err != nil {
			return "", err
		}
	}
	switch answer.Outcome {
	case Live, Fallback:
		if answer.Control != nil && answer.Control.Guarded() {
			return "", fault.New(fault.Forbidden, "This link has a password or a click limit, so only a visit shows where it leads.")
		}
		return answer.Destination, nil
	case Gone:
		return "", fault.New(fault.Gone, "This link has expired, or its owner removed it.")
	case NotStarted:
		return "", fault.New(fault.NotFound, "This link has not started yet.")
	case Blocked:
		return "", fault.New(fault.Blocked, "This link has been blocked.")
	default:
		s.limits.Missed(caller, now)
		return "", fault.New(fault.NotFound, "There is no such link.")
	}
}
