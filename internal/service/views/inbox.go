package views

import (
	"cmp"
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/problem"
	"assent/internal/record"
	"assent/internal/service"
	"assent/internal/service/admin"
	"assent/internal/service/transitions"
)

// mostWaiting bounds the list of what waits for others, which nobody is asked to act on.
const mostWaiting = 50

var kindOrder = []api.InboxKind{api.ToAnswer, api.ToAccept, api.ToReview, api.ToClose, api.ToBuild}

// Inbox lists what the caller can act on now, across projects, and what waits for others.
func (o Ops) Inbox(ctx context.Context, caller service.Caller, _ api.None) (api.Inbox, error) {
	projects, err := admin.ProjectsOf(ctx, o.Service, caller)
	if err != nil {
		return api.Inbox{}, err
	}
	inbox := api.Inbox{List: api.Whole[api.InboxItem](nil), Waiting: []api.InboxItem{}, Projects: projects}
	if len(projects) == 0 && !o.IsAdmin(caller) {
		inbox.Ask = o.Admins
	}
	for _, project := range projects {
		sorted, err := transitions.Read(ctx, o.Service, caller, project.Key, func(tx *service.Tx) (*sorter, error) {
			s := &sorter{tx: tx, project: project}
			return s, s.gather(ctx)
		})
		if problem.Is(err, problem.NotFound) {
			continue // the caller's last grant there has just ended
		}
		if err != nil {
			return api.Inbox{}, err
		}
		inbox.Items, inbox.Waiting = append(inbox.Items, sorted.mine...), append(inbox.Waiting, sorted.others...)
	}
	slices.SortStableFunc(inbox.Items, mostBlockingFirst)
	slices.SortStableFunc(inbox.Waiting, mostBlockingFirst)
	inbox.Waiting = inbox.Waiting[:min(len(inbox.Waiting), mostWaiting)]
	return inbox, nil
}

func mostBlockingFirst(a, b api.InboxItem) int {
	if a.Blocking != b.Blocking {
		if a.Blocking {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(slices.Index(kindOrder, a.Kind), slices.Index(kindOrder, b.Kind)), a.At.Compare(b.At))
}

// sorter parts what is open in one project into the caller's and others'.
type sorter struct {
	tx           *service.Tx
	project      api.Project
	held         []transitions.State
	mine, others []api.InboxItem
}

func (s *sorter) add(mine bool, since record.Record, item api.InboxItem) {
	item.Project, item.ProjectName, item.Act = s.project.Key, s.project.Name, service.Act(since)
	if mine {
		s.mine = append(s.mine, item)
	} else {
		s.others = append(s.others, item)
	}
}

func (s *sorter) gather(ctx context.Context) (err error) {
	if s.held, err = transitions.Held(ctx, s.tx); err != nil {
		return err
	}
	if err := s.contracts(ctx); err != nil {
		return err
	}
	for _, state := range s.held {
		s.transition(state)
	}
	return s.residuals(ctx)
}
