"""The Flask application in this process, on a real database and a real runner."""

from jinja2 import BytecodeCache

from app.server.factory import create_app
from app.settings import Settings
from tests.support import write
from tests.support.server import PASSWORD


class _CompiledTemplates(BytecodeCache):
    """Spares each new site from compiling the same templates again. Jinja notices if a template's text has changed."""

    def __init__(self):
        self._stored = {}

    def load_bytecode(self, bucket):
        if bucket.key in self._stored:
            bucket.bytecode_from_string(self._stored[bucket.key])

    def dump_bytecode(self, bucket):
        self._stored[bucket.key] = bucket.bytecode_to_string()


_TEMPLATES = _CompiledTemplates()


class Site:
    def __init__(self, folder, runner, *, preview=False, **settings):
        self.lessons = settings.pop("lessons", folder / "lessons")
        self.lessons.mkdir(exist_ok=True)
        self.settings = Settings(data=folder / "data", lessons=self.lessons, **settings)
        self.app = create_app(self.settings, runner.client, preview=preview)
        self.app.config["PROPAGATE_EXCEPTIONS"] = True
        self.app.jinja_env.bytecode_cache = _TEMPLATES
        self.services = self.app.extensions["rung"]

    def add(self, text, name="c/01-l.yaml"):
        return write(self.lessons / name, text)

    def browser(self, username=None):
        browser = Browser(self.app)
        if username:
            assert browser.call("POST", "/api/users", username=username, password=PASSWORD).status_code == 200
        return browser

    def path_for(self, rule, **values):
        """Any other variable of the rule is 1."""
        return rule.build({name: values.get(name, 1) for name in rule.arguments})[1]

    def close(self):
        self.services.database.engine.dispose()


class Browser:
    def __init__(self, app):
        self.client = app.test_client()
        self.token = ""
        self.call("GET", "/api/session")

    def call(self, method, path, **body):
        json = None if method == "GET" else body
        response = self.client.open(path, method=method, json=json, headers={"X-CSRFToken": self.token}, buffered=True)
        if response.is_json and "csrf_token" in response.json:
            self.token = response.json["csrf_token"]
        return response

    def get(self, path):
        return self.call("GET", path)

    def step(self, action, step="s", method="POST", **body):
        """`step` is a whole key, or an id in the lesson that `Site.add` writes by default."""
        return self.call(method, f"/api/steps/{step if '/' in step else f'c/l/{step}'}/{action}", **body)

    def check(self, code=None, step="s", **body):
        response = self.step("check", step, **body, **({} if code is None else {"code": code}))
        assert response.status_code == 200, response.json
        return response.json

    def sign_in(self, username, password=PASSWORD):
        return self.call("POST", "/api/session", username=username, password=password)

    def progress(self):
        return self.get("/api/progress").json["steps"]
