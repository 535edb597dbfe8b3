import datetime
from typing import Annotated, Self

import strawberry
from strawberry import ID, UNSET, argument, field

from sie.api.context import Info
from sie.api.shared import After, First, PageInfo, public_id, resolver, uuid
from sie.documents import model
from sie.services.documents import DocumentService
from sie.storage.pages import PageRequest, cursor

DocumentId = Annotated[ID, argument(description="The document.")]


@strawberry.type(description="A file of the organisation's. Load one with POST /documents.")
class Document:
    record: strawberry.Private[model.Document]
    id: ID = field(description="Stays the same across versions.")
    key: str | None = field(description="The sender's own key, under which it can be replaced.")
    path: str = field(description="The file's path as it was loaded.")
    title: str = field(description="The name under which it is cited.")
    document_type: str = field(description="Such as board_memo or incident_report; else other.")
    date: datetime.date | None = field(description="When it was written, if known.")
    severity: str | None = field(description="For an incident: low, medium, high or critical.")
    domain: str | None = field(description="Hides it from the Planners of other domains.")
    version: int = field(description="Counts from 1.")
    updated_at: datetime.datetime = field(description="When its text or labels last changed.")
    withdrawn_at: datetime.datetime | None = field(description="When it stopped being evidence.")

    @resolver
    async def text(
        self,
        info: Info,
        version: Annotated[int | None, argument(description="By default, the latest.")] = None,
    ) -> str:
        """The extracted text, as Markdown."""
        return (await info.context.use(DocumentService).text(self.record, version)).text

    @classmethod
    def of(cls, it: model.Document) -> Self:
        return cls(
            record=it,
            id=public_id(it.id),
            key=it.key,
            path=it.path,
            title=it.title,
            document_type=it.document_type,
            date=it.date,
            severity=it.severity,
            domain=it.domain,
            version=it.version,
            updated_at=it.updated_at,
            withdrawn_at=it.withdrawn_at,
        )


@strawberry.type(description="A document in a list.")
class DocumentEdge:
    cursor: str = field(description="Pass it as `after` to go on from here.")
    node: Document = field(description="The document.")


@strawberry.type(description="A page of documents.")
class DocumentConnection:
    edges: list[DocumentEdge] = field(description="The most recently added first.")
    page_info: PageInfo = field(description="Where the page ends.")


@strawberry.input(description="Corrections. A field left out stays as it is.")
class DocumentLabelsInput:
    title: str | None = field(default=UNSET, description="The name under which it is cited.")
    document_type: str | None = field(default=UNSET, description="Such as board_memo.")
    date: datetime.date | None = field(default=UNSET, description="Null clears it.")
    severity: str | None = field(default=UNSET, description="Null clears it.")
    domain: str | None = field(default=UNSET, description="Null clears it.")


@strawberry.type
class Query:
    @resolver
    async def document(self, info: Info, document_id: DocumentId) -> Document | None:
        """One document, withdrawn or not."""
        return Document.of(await info.context.use(DocumentService).get(uuid(document_id)))

    @resolver
    async def documents(
        self,
        info: Info,
        first: First = 20,
        after: After = None,
        search: Annotated[str | None, argument(description="Part of a title or path.")] = None,
        include_withdrawn: Annotated[bool, argument(description="List those too.")] = False,
    ) -> DocumentConnection:
        """The documents that the caller may see."""
        documents = info.context.use(DocumentService)
        page = await documents.page(search, include_withdrawn, PageRequest.parse(first, after))
        edges = [DocumentEdge(cursor=cursor(it), node=Document.of(it)) for it in page.items]
        return DocumentConnection(edges=edges, page_info=PageInfo.of(page))


@strawberry.type
class Mutation:
    @resolver
    async def update_document(
        self,
        info: Info,
        document_id: DocumentId,
        labels: Annotated[DocumentLabelsInput, argument(name="input", description="The changes.")],
    ) -> Document:
        """Correct a document's labels. Past questions keep the ones that they cited."""
        documents = info.context.use(DocumentService)
        given = {name: value for name, value in vars(labels).items() if value is not UNSET}
        changes = model.Labels.checked(**given)
        cleared = {name for name in given if getattr(changes, name) is None}
        return Document.of(await documents.relabel(uuid(document_id), changes, cleared))

    @resolver
    async def withdraw_document(self, info: Info, document_id: DocumentId) -> Document:
        """Stop using a document as evidence. Its text stays readable."""
        return Document.of(await info.context.use(DocumentService).withdraw(uuid(document_id)))
