import pytest

from tests.plan_drift.tracing import table, verdict_of

APP = {
    "package.json": '{\n"dependencies": {\n"express": "5",\n"joi": "18"\n}\n}',
    "src/models/user.js": """
        const mongoose = require("mongoose");
        const bcrypt = require("bcryptjs");
        const schema = mongoose.Schema({ password: { type: String, minlength: 8 } });
        schema.statics.isTaken = async function (email) { return this.exists({ email }); };
        schema.methods.matches = function (plain) { return bcrypt.compare(plain, this.password); };
        const User = mongoose.model("User", schema);
        module.exports = User;
        """,
    "src/services/token.service.js": """
        const Joi = require("joi");
        const ACCESS_TOKEN_MINUTES = 30;
        const RETRY_WINDOW_MS = 15 * 60 * 1000;
        const issue = (user) => sign(Joi.attempt(user.id), ACCESS_TOKEN_MINUTES);
        const revoke = async (token) => { throw new Error("Not implemented"); };
        module.exports = { issue, revoke };
        """,
    "src/controllers/users.ts": """
        import User from "../models/user";
        export const remove = (req: Request, res: Response) => User.deleteOne(req.params.id);
        """,
    "web/Banner.tsx": "export function Banner({ text }) { return <p>{text}</p>; }",
    "web/Badge.tsx": "export const Badge = ({ count }) => <b>{count}</b>;",
    "web/Home.tsx": """
        import { Banner } from "./Banner";
        export default function Home() {
          return <main><Banner text={greet()} /><button>Sign out</button></main>;
        }
        """,
}


@pytest.mark.parametrize(
    ("verdict", "task"),
    table("""
found Add `User.isTaken(email)` in src/models/user.js
missing Add `User.isLocked()` in src/models/user.js
found Implement TokenService in src/services/token.service.js
missing Implement the TokenService class in src/services/token.service.js
stub Implement `revoke()` in src/services/token.service.js
found Access tokens expire after 30 minutes
mismatch Access tokens expire after 15 minutes
found Passwords have at least 8 characters
mismatch Passwords have at least 12 characters
found Hash passwords
missing Issue JWT tokens
found Validate requests with Joi
mismatch Validate requests with Zod
mismatch Use PostgreSQL with Prisma
mismatch Controllers must not import models
found Services must not import controllers
moved Create src/controllers/users.js
found Create the Banner component
missing Create the Footer component
found Add `Banner` to web/Home.tsx
unwired Render `Badge` in web/Home.tsx
unwired Add `<Badge />` to web/Home.tsx
found Add a "Sign out" button
missing Add a "Delete account" button
"""),
)
def test_verdict(verdict, task):
    assert verdict_of(task, APP) == verdict
