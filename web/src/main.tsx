import { graphql } from "~/api/generated";
import { mount } from "~/mount";

graphql(`query Session { me { id } }`);
mount(<h1>Socratic Inquiry Engine</h1>);
