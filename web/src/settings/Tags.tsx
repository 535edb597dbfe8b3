import { useQuery } from "@apollo/client/react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { Input } from "~/ui/fields";
import { Loaded } from "~/ui/Loaded";
import { Section } from "~/ui/Section";
import { Tag } from "~/ui/Tag";

export const TAGS = graphql(`
  query Tags { tags { id name color } }
`);

const SAVE = graphql(`
  mutation SaveTag($name: String!, $category: String, $color: String) {
    saveTag(name: $name, category: $category, color: $color) { id }
  }
`);

export function Tags() {
  return (
    <Section title="Tags" lead="Label decisions, and find them again." actions={<NewTag />}>
      <Loaded query={useQuery(TAGS)}>
        {({ tags }) => (
          <div className="row">
            {tags.map((tag) => (
              <Tag key={tag.id} tag={tag} />
            ))}
            {tags.length === 0 && <p className="quiet">None yet.</p>}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function NewTag() {
  const save = (field: Fields) =>
    mutate(SAVE, {
      name: field("name"),
      category: field("category") || null,
      color: field("color"),
    });
  return (
    <Dialog button="New tag" title="New tag">
      {(close) => (
        <Form submit="Save tag" onSubmit={(field) => save(field).then(close)}>
          <Input label="Name" name="name" required autoFocus />
          <div className="columns">
            <Input label="Category (optional)" name="category" />
            <Input label="Colour" name="color" type="color" defaultValue="#3b82f6" />
          </div>
        </Form>
      )}
    </Dialog>
  );
}
