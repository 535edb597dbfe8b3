import asyncio
from pathlib import Path

from sie.documents.manifest import read_manifest
from sie.documents.model import Labels, Upload
from sie.services.documents import DocumentService

TENANT_NAME = "Harrowfield Seals (fictional demo)"
ADMIN_EMAIL = "demo@example.com"
MANIFEST = Path(__file__).parent / "documents" / "manifest.csv"

REQUEST = """\
mutation {
  generateSocraticQuestions(input: {
    title: "How do we respond to the PFAS ban?"
    description: "Veldmark, our largest market, bans PFAS from 1 January 2028. We need to keep shipping 200,000 coated parts a week and protect our margin."
    decisionType: "regulatory response"
    options: ["Switch to Tessalyn coating", "Seek an exemption", "Withdraw from Veldmark"]
  }) { questionId decisionId category premise ask }
}"""  # noqa: E501


async def load(documents: DocumentService) -> None:
    """As any user's documents are loaded, so a second run adds nothing."""
    uploads = [
        Upload(
            entry.path,
            entry.file.read_bytes(),
            Labels(entry.title, entry.document_type, entry.date, entry.severity, entry.domain),
            key=entry.path,
        )
        for entry in read_manifest(MANIFEST)
    ]
    await asyncio.gather(*map(documents.load, uploads))
