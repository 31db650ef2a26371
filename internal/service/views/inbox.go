package views

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
	"assent/internal/service/admin"
	"assent/internal/service/contracts"
	"assent/internal/service/transitions"
)

// mostWaiting bounds the list of what waits for others, which nobody is asked to act on.
const mostWaiting = 50

var kindOrder = []api.InboxKind{api.AtRisk, api.ToReconcile, api.ToReconnect, api.ToRespond, api.ToAnswer, api.ToAccept, api.ToTry, api.ToRetire, api.ToConfirm, api.ToAssess, api.ToReview, api.ToAskAgain, api.ToDeploy, api.ToClose, api.ToBuild}

// Inbox lists what the caller can act on now, across projects, and what waits for others.
func (o Ops) Inbox(ctx context.Context, caller service.Caller, _ api.None) (api.Inbox, error) {
	projects, err := admin.ProjectsOf(ctx, o.Service, caller)
	if err != nil {
		return api.Inbox{}, err
	}
	inbox, err := o.inbox(ctx, caller, projects, sortWithNews)
	inbox.Waiting = bounded(inbox.Waiting)
	if len(projects) == 0 && !o.IsAdmin(caller) {
		inbox.Ask, inbox.Unmatched = o.AdminsOtherThan(caller), caller.Unmatched()
	}
	return inbox, err
}

// bounded keeps the first that wait for others, and each queue whole, since a page shows its newest first.
func bounded(waiting []api.InboxItem) []api.InboxItem {
	others := 0
	return slices.DeleteFunc(waiting, func(item api.InboxItem) bool {
		if item.Glance != nil {
			return false
		}
		others++
		return others > mostWaiting
	})
}

// InboxOf is one project's part of a caller's inbox, with all that waits for others. It is empty for
// a caller who has no role there.
func (o Ops) InboxOf(ctx context.Context, caller service.Caller, key string) (api.Inbox, error) {
	project, err := o.Queries().GetProject(ctx, key)
	if err != nil {
		return api.Inbox{}, err
	}
	return o.inbox(ctx, caller, []api.Project{{Key: key, Name: project.Name}}, sortAll)
}

type sorting func(context.Context, *db.Queries, service.Group) ([]*sorter, error)

// inbox reads all the projects at once. If it finds held transitions out of date it has them
// settled, and reads once more.
func (o Ops) inbox(ctx context.Context, caller service.Caller, projects []api.Project, sort sorting) (api.Inbox, error) {
	read := func() ([]*sorter, error) {
		keys := service.Map(projects, func(p api.Project) string { return p.Key })
		return service.ReadGroup(ctx, o.Service, caller, keys, func(q *db.Queries, group service.Group) ([]*sorter, error) {
			return sort(ctx, q, group)
		})
	}
	sorters, err := read()
	behind := slices.DeleteFunc(slices.Clone(sorters), func(s *sorter) bool { return !s.behind })
	for i := 0; i < len(behind) && err == nil; i++ {
		err = transitions.Settle(ctx, o.Service, behind[i].tx.Key)
	}
	if len(behind) > 0 && err == nil {
		sorters, err = read()
	}
	inbox := api.Inbox{List: api.Whole[api.InboxItem](nil), Waiting: []api.InboxItem{}, News: []api.News{}, Projects: projects}
	for _, s := range sorters {
		inbox.Items, inbox.Waiting = append(inbox.Items, s.mine...), append(inbox.Waiting, s.others...)
		inbox.News = append(inbox.News, s.news...)
	}
	names := map[string]string{}
	for _, project := range projects {
		names[project.Key] = project.Name
	}
	for _, items := range [][]api.InboxItem{inbox.Items, inbox.Waiting} {
		for i := range items {
			items[i].ProjectName = names[items[i].Project]
		}
		slices.SortStableFunc(items, mostBlockingFirst)
	}
	slices.SortStableFunc(inbox.News, func(a, b api.News) int { return b.At.Compare(a.At) })
	inbox.News = inbox.News[:min(len(inbox.News), mostNews)]
	for i := range inbox.News {
		inbox.News[i].ProjectName = names[inbox.News[i].Project]
	}
	return inbox, err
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
	tx        *service.Tx
	contracts []db.ListOpenContractsRow
	held      []transitions.State
	effects   []transitions.State
	impacts   []*record.Impact
	live      []service.Live
	deployed  []facts.Deployed
	toTry     []db.ListBuildsToTryRow
	takenBack []db.ListTakenBackInRow
	residuals []*record.Residual
	doubts    map[string]*record.Comment // by question
	names     map[string]string          // by email
	said      *said
	signings  contracts.Signings
	// behind is set if a held transition or a live release is out of date, and so was left out.
	behind       bool
	mine, others []api.InboxItem
	news         []api.News
}

// add lists an item. Its key covers what it is, and whatever else would make it something new to do.
func (s *sorter) add(mine bool, since record.Record, item api.InboxItem, news ...string) {
	item.Project, item.Act = s.tx.Key, service.Act(since)
	item.Key = strings.TrimPrefix(digest.Of(append([]string{item.Project, string(item.Kind), item.ID, since.Head().ID}, news...)), digest.Prefix)[:32]
	if mine {
		s.mine = append(s.mine, item)
	} else {
		s.others = append(s.others, item)
	}
}

// current asks the gate about some held transitions, and leaves out those that are out of date.
func (s *sorter) current(held []transitions.State) (queue []transitions.Queued) {
	for _, state := range held {
		if queued, current := state.Judge(s.tx); current {
			queue = append(queue, queued)
		} else {
			s.behind = true
		}
	}
	return queue
}

// glance sums up a held transition. Someone who only makes requests gets a plain sentence instead.
func (s *sorter) glance(queued transitions.Queued) *api.Glance {
	if s.tx.OnlyRequests() {
		return nil
	}
	return queued.Glance(s.tx, s.names)
}

func (s *sorter) sort(ctx context.Context) error {
	releases := s.current(s.held)
	s.held = service.Map(releases, func(q transitions.Queued) transitions.State { return q.State })
	for _, queued := range releases {
		s.transition(queued)
	}
	for _, queued := range s.current(s.effects) {
		s.heldEffect(queued)
	}
	s.toAskAgain()
	s.checksByHand()
	s.backlog()
	for _, release := range s.live {
		s.atRisk(release)
	}
	for _, deployed := range s.deployed {
		s.undeployed(deployed)
	}
	for _, residual := range s.residuals {
		s.residual(residual)
	}
	for _, row := range s.contracts {
		if err := s.contract(ctx, s.tx.Contract(row.Contract), row.Unclaimed); err != nil {
			return err
		}
	}
	s.unreplied()
	return nil
}
