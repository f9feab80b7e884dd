"""Copy the pictures of a sheet, without their names, their descriptions or their metadata."""

import io

from PIL import Image

from unprofile.tables.formats.xlsx.markup import RELATIONS, Unfit, harmless, names, serialised
from unprofile.tables.formats.xlsx.package import NewPackage, Package
from unprofile.tables.pictures import without_metadata

_KNOWN = names(
    """twoCellAnchor oneCellAnchor absoluteAnchor from to col colOff row rowOff pos ext pic nvPicPr
    cNvPr cNvPicPr picLocks blipFill blip srcRect stretch fillRect spPr xfrm off prstGeom avLst
    clientData"""
)
_EMBED = f"{{{RELATIONS}}}embed"
_SHAPES = ("{*}sp", "{*}cxnSp", "{*}grpSp")


def copy_drawing(
    old: Package, part: str, new: NewPackage, owner: str, keeps_pictures: bool, lost: list[str]
) -> str:
    """The id of the new drawing. `lost` is told what it lacks."""
    drawing, relations, pictures = old.tree(part), old.relations(part), {}
    for anchor in list(drawing):
        blip = anchor.find("{*}pic/{*}blipFill/{*}blip")
        key = None if blip is None else blip.get(_EMBED)
        if keeps_pictures and key in relations and relations[key].target in old:
            with old.open(relations[key].target) as stream:
                if picture := without_metadata(stream.read()):
                    pictures[key] = picture
                    continue
        lost += ["pictures" for _ in anchor.iter("{*}pic")]
        lost += ["text boxes and shapes" for _ in anchor.iter(*_SHAPES)]
        lost += ["charts" for _ in anchor.iter("{*}graphicFrame")]
        drawing.remove(anchor)
    if not pictures:
        raise Unfit
    path, drawing_id = new.add(owner, "drawing")
    ids = {}
    for key, picture in pictures.items():
        name, ids[key] = new.add(path, "image", str(Image.open(io.BytesIO(picture)).format).lower())
        new.write(name, picture)
    handlers = {"blip@embed": ids.__getitem__, "cNvPr@name": lambda _: "Picture"}
    new.write(path, [serialised(harmless(drawing, _KNOWN, handlers))])
    return drawing_id
