// What browser_audit_test.go runs in each page. Each check returns its faults, in words.
window.auditor = {
  async axe(rules) {
    const options = { preload: false, resultTypes: ["violations"], rules: { "target-size": { enabled: true } }, runOnly: rules };
    const { violations } = await axe.run(document, options);
    return violations.map(({ id, nodes }) => `${id} in ${nodes.length} places, such as ${nodes[0].html.slice(0, 200)}: ${nodes[0].failureSummary}`);
  },

  // sideways measures the page with its folds closed and then open, and leaves them open.
  sideways() {
    const root = document.documentElement;
    return [false, true].flatMap((open) => {
      for (const fold of document.querySelectorAll("details")) fold.open = open;
      if (root.scrollWidth <= root.clientWidth) return [];
      const past = [...document.body.querySelectorAll("*")].find((e) => e.getBoundingClientRect().right > root.clientWidth);
      return [`scrolls sideways by ${root.scrollWidth - root.clientWidth} pixels, with folds ${open ? "open" : "closed"}, at ${past?.outerHTML.slice(0, 200)}`];
    });
  },

  post(action, fields) {
    const form = Object.assign(document.createElement("form"), { action, method: "post" });
    for (const [name, values] of Object.entries(fields)) {
      for (const value of values) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    document.body.appendChild(form).submit();
  },
};
