package hook

import (
	"path"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/model/action"
)

// undecided stands for the class of a command in which an unknown word could decide it.
const undecided action.Class = "undecided"

// A usage gives a class to the commands that start with one of its phrases. Phrases are separated by commas, and
// each of their words is a pattern. Of a program's usages the first that matches counts.
type usage struct {
	class   action.Class
	phrases string
}

const (
	releaseTasks = "publish,publish:*,publish-*,release,release:*"
	deployTasks  = "deploy,deploy:*,deploy-*,deploy_*,*:deploy"
	// anyUse is the phrase without words, which every command starts with.
	anyUse = ""
)

func usagesOf(program string) []usage {
	switch program {
	case "npm", "pnpm", "yarn", "bun", "lerna", "changeset", "nx", "deno", "jsr", "vsce", "ovsx":
		return []usage{
			{action.Publish, releaseTasks + ",unpublish,deprecate,dist-tag add,dist-tag rm,owner add,owner rm,npm publish,run* publish,run* publish:*,run* release,run* release:*," +
				"*:publish,run* *:publish,run* publish-*,affected publish,affected release," +
				"workspace * publish,workspace * npm publish,workspaces foreach npm publish,recursive publish"},
			{action.Deploy, deployTasks + ",run* deploy*,run* *:deploy,task deploy*,affected deploy*,workspace * deploy*,workspace * run deploy*"},
		}
	case "cargo", "poetry", "uv", "hatch", "flit", "pdm", "twine", "maturin", "gem", "nuget", "dart", "flutter", "mix", "pod", "goreleaser":
		return []usage{{action.Publish, "publish,upload,push,yank,release,pub publish,ws publish,workspaces publish,hex.publish,trunk push"}}
	case "dotnet":
		return []usage{{action.Publish, "nuget push,nuget delete"}}
	case "semantic-release", "release-it", "np", "gh-pages":
		return []usage{{action.Publish, anyUse}}
	case "mkdocs", "docusaurus", "azd", "amplify", "eas":
		return []usage{{action.Deploy, "deploy,gh-deploy,up,down,push,publish,submit,update"}}
	case "docker", "podman", "buildah", "nerdctl", "docker-compose", "crane", "oras", "skopeo":
		return []usage{{action.Publish, "push,copy,image push,manifest push,compose push,buildx imagetools create"}, {action.Deploy, "stack deploy,stack rm,service update"}}
	case "kubectl", "oc":
		return []usage{{"", "get,describe,logs,top,explain,diff,events,wait,version,help,kustomize,api-*,cluster-info,auth can-i,auth whoami," +
			"config view,config get-*,config current-context,rollout status,rollout history"}, {action.Deploy, "*"}}
	case "helm":
		return []usage{{action.Publish, "push"}, {action.Deploy, "install,upgrade,uninstall,delete,del,un,rollback"}}
	case "terraform", "tofu", "terragrunt":
		return []usage{{action.Deploy, "apply,destroy,import,taint,force-unlock,state rm,state mv,state push,workspace delete,run* apply,run* destroy"}}
	case "pulumi", "cdk", "cdktf", "sam", "serverless", "sls", "sst", "fly", "flyctl", "netlify", "firebase", "wrangler", "railway", "kamal", "eb", "skaffold", "helmfile", "argocd":
		return []usage{{action.Deploy, "deploy,*:deploy,publish,up,update,apply,destroy,delete,remove,rollback,launch,pages deploy,versions deploy,apps destroy,secret* set,secret put,app sync,app delete"}}
	case "prisma":
		return []usage{{action.Deploy, "migrate deploy"}}
	case "supabase":
		return []usage{{action.Deploy, "db push,functions deploy,secrets set"}}
	case "vercel":
		return []usage{{"", "dev,build,ls,list,logs,inspect,whoami,pull,help,env ls,env pull"}, {action.Deploy, anyUse}}
	case "ansible-playbook", "ansible":
		return []usage{{action.Deploy, anyUse}}
	case "aws":
		return []usage{{"", "help,* help,s3 ls,logs tail,logs filter-log-events,configure list,configure get,dynamodb query,dynamodb scan,* wait,* head-*,* describe-*,* list-*,* get-*"}, {action.Deploy, "*"}}
	case "gcloud", "az", "gsutil", "doctl", "heroku":
		return []usage{{"", "version,info,help,ls,cat,logs,storage ls,storage cat,logging read,config get*,* list,* show,* describe,* * list,* * show,* * describe,* * * list,* * * show,* * * describe"}, {action.Deploy, "*"}}
	case "gh", "glab":
		return []usage{
			{"", "status,search,help,version,browse,* list,* ls,* view,* status,* diff,* checks,* watch,* download,* checkout,* clone,* get,ci trace," +
				"pr create,pr edit,pr ready,pr comment,pr review,mr create,mr update,mr note,issue create,issue edit,issue comment,run rerun"},
			{action.Merge, "pr merge,mr merge,mr accept,mr approve"}, {action.Publish, "release,repo"}, {action.Deploy, "workflow run,ci run"}, {action.Send, "*"},
		}
	case "ssh", "scp", "sftp", "ftp", "telnet", "socat", "mail", "mailx", "sendmail":
		return []usage{{action.Send, anyUse}}
	case "rclone":
		return []usage{{action.Send, "copy*,sync,move*,rcat,delete*,purge"}}
	}
	return nil
}

// classOf says what a command other than git does.
func (f *parts) classOf(args []word) action.Class {
	f.steps++
	if !args[0].known || f.steps > maxSteps {
		return undecided
	}
	program, _, _ := strings.Cut(path.Base(args[0].text), "@") // npx takes a version
	rest := withFreeValues(program, args[1:])
	for _, runner := range runnersOf(program) {
		for _, inner := range after(rest, strings.Fields(runner+" *")) {
			if class := f.classOf(inner); class != "" {
				return class
			}
		}
	}
	switch {
	case strings.HasPrefix(program, "python") && len(rest) > 1 && rest[0].text == "-m":
		return f.classOf(rest[1:])
	case glob.Any([]string{"python*", "node", "tsx", "ts-node", "ruby"}, program):
		script := afterOptions(rest, len(rest))
		if len(script) > 0 && script[0].known && !slices.Contains([]string{"-c", "-e", "-p", "--test", "--check"}, rest[0].text) {
			return f.classOf(script)
		}
	case onlyReports(program, rest):
		return ""
	case slices.Contains([]string{"dotenv", "op", "doppler", "aws-vault", "mise"}, program):
		// These set variables for the command that follows "--".
		if i := slices.Index(rest, word{"--", true}); i >= 0 && i+1 < len(rest) {
			return f.classOf(rest[i+1:])
		}
	case (program == "gh" || program == "glab") && len(rest) > 0 && rest[0].text == "api":
		return classOfAPICall(rest[1:])
	case program == "git": // behind a runner, where its folder is not known
		for _, command := range after(rest, []string{"*"}) {
			if !command[0].known {
				return undecided
			}
			if class := f.classOfGit(command[0].text, command[1:], shell{}); class != "" {
				return class
			}
		}
	}
	if (program == "gh" || program == "glab") && len(rest) > 1 && rest[1].text == "checkout" {
		f.switched = unknownBranch
	}
	if class := classByOptions(program, rest); class != "" {
		return class
	}
	for _, u := range usagesOf(program) {
		for phrase := range strings.SplitSeq(u.phrases, ",") {
			if phrase == anyUse {
				return u.class
			}
			if class, found := u.match(rest, phrase); found {
				return class
			}
		}
	}
	if stem, _, _ := strings.Cut(program, "."); strings.Contains(args[0].text, "/") || stem != program {
		return classOfTasks([]word{{stem, true}}) // a script such as ./deploy.sh
	}
	return ""
}

func (u usage) match(args []word, phrase string) (action.Class, bool) {
	if u.class == "" {
		args = withoutValues(args)
	}
	ends := after(args, strings.Fields(phrase))
	switch {
	case len(ends) == 0:
		return "", false
	case slices.ContainsFunc(ends, func(end []word) bool { return !end[0].known }):
		return undecided, true
	}
	return u.class, true
}

// withoutValues drops the options with what may be their values, so that "kubectl -n logs delete" is not taken for "kubectl logs".
func withoutValues(args []word) (kept []word) {
	flags := []string{"*=*", "--no-*", "--debug", "--quiet", "-q", "-A", "--all-namespaces", "--insecure-*"}
	mayBeValue := false
	for _, arg := range args {
		if !arg.known || !mayBeValue && !isOption(arg) {
			kept = append(kept, arg)
		}
		mayBeValue = isOption(arg) && !glob.Any(flags, arg.text)
	}
	return kept
}

func isRequestTool(program string) bool {
	return slices.Contains([]string{"curl", "wget", "http", "https", "xh", "nc", "ncat", "netcat"}, program)
}

func isBuildTool(program string) bool {
	return slices.Contains([]string{"make", "gmake", "just", "task", "rake", "mvn", "mvnw", "gradle", "gradlew", "sbt", "cap", "turbo"}, program)
}

func isOption(w word) bool { return strings.HasPrefix(w.text, "-") || strings.HasPrefix(w.text, "+") }

// after finds a phrase at the start of the arguments, and returns them from its last word on, or from an unknown word
// that could complete it. Options may stand anywhere, and each may or may not take a value, so there can be several matches.
func after(args []word, phrase []string) (ends [][]word) {
	mayBeValue := false
	for i, arg := range args {
		switch {
		case !arg.known:
			return append(ends, args[i:])
		case i == maxWords:
			return append(ends, []word{{text: "..."}})
		case isOption(arg):
			mayBeValue = !strings.Contains(arg.text, "=")
			continue
		case !glob.Match(phrase[0], arg.text):
		case len(phrase) == 1:
			ends = append(ends, args[i:])
		default:
			ends = append(ends, after(args[i+1:], phrase[1:])...)
		}
		if !mayBeValue {
			break
		}
		mayBeValue = false
	}
	return ends
}

// runnersOf gives the phrases after which a program names another that it runs.
func runnersOf(program string) []string {
	switch program {
	case "npx", "pnpx", "bunx", "uvx", "corepack", "sh", "bash", "zsh":
		return []string{""}
	case "npm", "bun", "bundle":
		return []string{"exec", "x"}
	case "pnpm", "yarn":
		return []string{"exec", "dlx", ""}
	case "uv", "poetry", "pipx", "pipenv", "pdm":
		return []string{"run", "tool run"}
	}
	return nil
}

// classByOptions knows the programs for which the first words do not say enough.
func classByOptions(program string, args []word) action.Class {
	starts := func(phrase string) bool { return len(after(args, strings.Fields(phrase))) > 0 }
	if isBuildTool(program) {
		return classOfTasks(args)
	}
	if isRequestTool(program) {
		return classOfRequest(program, args)
	}
	switch program {
	case "rsync":
		return classIf(action.Send, args, func(text string) bool { return strings.Contains(text, ":") })
	case "docker", "podman", "docker-compose":
		if starts("build") || starts("buildx build") || starts("buildx bake") || starts("compose build") {
			return classIf(action.Publish, args, func(text string) bool { return glob.Any([]string{"--push*", "*type=registry*", "*push=true*"}, text) })
		}
	case "gh", "glab":
		if starts("pr review") {
			return classIf(action.Merge, args, func(text string) bool {
				return len(text) > 1 && text[0] == '-' && hasOption([]string{text}, "a", "--approve")
			})
		}
	}
	return ""
}

// classIf gives the class if one of the words passes the test, which an unknown one might.
func classIf(class action.Class, args []word, test func(string) bool) action.Class {
	switch {
	case slices.ContainsFunc(args, func(w word) bool { return w.known && test(w.text) }):
		return class
	case !allKnown(args):
		return undecided
	}
	return ""
}

// classOfTasks goes by the names of a build tool's targets, of which there may be several.
func classOfTasks(args []word) action.Class {
	named := func(patterns string) func(string) bool {
		return func(text string) bool { return glob.Any(strings.Split(patterns, ","), text) }
	}
	if class := classIf(action.Deploy, args, named(deployTasks)); class != "" {
		return class
	}
	return classIf(action.Publish, args, named(releaseTasks+",*:publish,publishToSonatype,publishToMavenCentral,publishAndRelease*,publishAll*,publishPlugins"))
}

// classOfVariable knows the variables that decide which program a later command runs.
func classOfVariable(name string, value word) action.Class {
	if name == "PATH" && extendsPath(value) {
		return ""
	}
	if glob.Any([]string{"PATH", "LD_*", "DYLD_*", "BASH_ENV", "GIT_CONFIG*", "GIT_SSH*", "GIT_DIR", "GIT_WORK_TREE", "GIT_EXEC_PATH", "GIT_EXTERNAL_DIFF"}, name) {
		return action.Reconfigure
	}
	return ""
}

// extendsPath is true of a value that adds to the end of PATH, where it hides no program.
func extendsPath(value word) bool {
	return !value.known && glob.Any([]string{"$PATH:*", "${PATH}:*"}, strings.ReplaceAll(value.text, `"`, ""))
}
