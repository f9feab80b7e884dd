"""The markup that is known to be harmless. A copy of a document holds no other."""

import re
from functools import lru_cache

from unprofile.text.english import words

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_WORD_2010 = "http://schemas.microsoft.com/office/word/2010"
NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": f"{OFFICE}/relationships",
    "m": f"{OFFICE}/math",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "a": f"{_DRAWING}/main",
    "wp": f"{_DRAWING}/wordprocessingDrawing",
    "pic": f"{_DRAWING}/picture",
    "wps": f"{_WORD_2010}/wordprocessingShape",
    "wpg": f"{_WORD_2010}/wordprocessingGroup",
    "wpc": f"{_WORD_2010}/wordprocessingCanvas",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
    "w10": "urn:schemas-microsoft-com:office:word",
}
_PREFIXES = {uri: prefix for prefix, uri in NAMESPACES.items()}


def tag(name: str) -> str:
    """lxml's spelling of a name such as "w:p"."""
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


@lru_cache(4096)
def name_of(tag: str) -> str:
    """The other way round. The prefix of an unknown namespace is "?"."""
    uri, _, local = tag.lstrip("{").rpartition("}")
    return f"{_PREFIXES.get(uri, '?')}:{local}" if uri else local


def names(**by_prefix: str) -> frozenset[str]:
    return frozenset(f"{p}:{name}" for p, listed in by_prefix.items() for name in listed.split())


VAL, ID = tag("w:val"), tag("w:id")

ELEMENTS = names(
    w="""
    body p r t tab ptab br cr sym noBreakHyphen softHyphen hyperlink bookmarkStart bookmarkEnd
    fldSimple fldChar instrText drawing pict txbxContent background

    footnote endnote comment footnoteReference endnoteReference commentReference commentRangeStart
    commentRangeEnd footnoteRef endnoteRef annotationRef separator continuationSeparator

    pPr pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr ilvl numId pBdr shd
    suppressLineNumbers tabs suppressAutoHyphens kinsoku wordWrap overflowPunct autoSpaceDE bidi
    autoSpaceDN adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents jc outlineLvl
    suppressOverlap textDirection textAlignment cnfStyle top left bottom right start end between bar

    rPr rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint color
    noProof vanish webHidden w kern position sz szCs highlight u bdr fitText vertAlign rtl cs em
    lang

    tbl tblPr tblPrEx tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize
    tblW tblCellSpacing tblInd tblBorders insideH insideV tl2br tr2bl tblLayout tblCellMar tblLook
    tblCaption tblDescription tblGrid gridCol tr trPr gridBefore gridAfter wBefore wAfter cantSplit
    trHeight tblHeader tc tcPr tcW gridSpan hMerge vMerge tcBorders noWrap tcMar tcFitText vAlign
    hideMark

    sectPr headerReference footerReference footnotePr endnotePr pos numFmt numStart numRestart type
    pgSz pgMar pgBorders lnNumType pgNumType cols col noEndnote titlePg rtlGutter docGrid

    docDefaults rPrDefault pPrDefault style name basedOn next link uiPriority semiHidden qFormat
    unhideWhenUsed tblStylePr abstractNum multiLevelType styleLink numStyleLink lvl lvlRestart isLgl
    suff lvlText lvlJc num abstractNumId lvlOverride startOverride

    displayBackgroundShape mirrorMargins gutterAtTop defaultTabStop autoHyphenation
    evenAndOddHeaders characterSpacingControl compat compatSetting clrSchemeMapping
    """,
    m="""
    oMathPara oMathParaPr jc oMath r rPr t nor sty scr lit brk aln ctrlPr e acc accPr chr bar barPr
    pos box boxPr borderBox borderBoxPr d dPr begChr sepChr endChr grow eqArr eqArrPr f fPr type num
    den func funcPr fName groupChr groupChrPr vertJc limLow limLowPr limUpp limUppPr lim m mPr mcs
    mc mcPr count mcJc mr nary naryPr limLoc subHide supHide sub sup rad radPr degHide deg sPre
    sPrePr sSub sSubPr sSubSup sSubSupPr sSup sSupPr
    """,
    wp="""
    inline anchor simplePos positionH positionV align posOffset extent effectExtent wrapNone
    wrapSquare wrapTight wrapThrough wrapTopAndBottom wrapPolygon start lineTo docPr
    """,
    a="""
    graphic graphicData xfrm off ext chOff chExt prstGeom avLst noFill solidFill ln prstDash headEnd
    tailEnd srgbClr schemeClr sysClr prstClr scrgbClr alpha tint shade lumMod lumOff satMod lnRef
    fillRef effectRef fontRef noAutofit spAutoFit blip stretch fillRect

    themeElements clrScheme dk1 lt1 dk2 lt2 accent1 accent2 accent3 accent4 accent5 accent6 hlink
    folHlink fontScheme majorFont minorFont latin ea cs
    """,
    pic="pic nvPicPr cNvPr cNvPicPr blipFill spPr",
    wps="wsp cNvPr cNvSpPr cNvCnPr spPr style txbx bodyPr",
    wpg="wgp grpSp cNvPr cNvGrpSpPr grpSpPr",
    wpc="wpc bg whole",
    v="group shape rect roundrect oval textbox imagedata",
    w10="wrap",
)
#: What these hold is kept, without them.
WRAPPERS = names(w="sdt sdtContent smartTag customXml ins moveTo dir bdo ruby rubyBase")

#: Each of these holds a number, a colour or one of the format's keywords.
SETTINGS = words(
    """
    val id type w h x y sz space color fill shadow frame themeColor themeTint themeShade themeFill
    themeFillTint themeFillShade hint asciiTheme hAnsiTheme eastAsiaTheme cstheme eastAsia bidi
    before after beforeLines afterLines beforeAutospacing afterAutospacing line lineRule left right
    top bottom start end hanging firstLine leftChars rightChars hangingChars firstLineChars pos
    leader alignment relativeTo clear char fldCharType customMarkFollows dropCap lines wrap hAnchor
    vAnchor xAlign yAlign hRule hSpace vSpace leftFromText rightFromText topFromText bottomFromText
    vertAnchor horzAnchor tblpX tblpY tblpXSpec tblpYSpec firstRow lastRow firstColumn lastColumn
    noHBand noVBand oddVBand evenVBand oddHBand evenHBand colFirst colLast orient header footer
    gutter num sep equalWidth linePitch charSpace fmt countBy distance restart offsetFrom display
    default customStyle ilvl tentative abstractNumId numId bg1 t1 bg2 t2 accent1 accent2 accent3
    accent4 accent5 accent6 hyperlink followedHyperlink

    distT distB distL distR simplePos relativeHeight behindDoc locked layoutInCell allowOverlap
    relativeFrom cx cy l t r g b wrapText edited rot flipH flipV prst lastClr idx txBox vert lIns
    tIns rIns bIns anchor anchorCtr

    coordsize coordorigin filled stroked fillcolor strokecolor strokeweight hr hrstd hralign
    """
)
SETTING = re.compile(
    r"[a-z][a-zA-Z\d]{0,30}|-?\d{0,12}(?:\.\d+)?(?:[a-z]{2}|%|,-?\d{1,9})?|#?[\dA-Fa-f]{2,6}"
    r"|[a-z]{2,3}-[A-Z]{2}|."
)
#: One rule of an old drawing's `style`.
PLACING = re.compile(
    r"(?:position|left|top|width|height|margin-\w+|z-index|rotation|mso-position-[a-z-]+)"
    r":(?:-?[\d.]+(?:[a-z]{2}|%)?|absolute|relative|left|center|right|top|bottom|margin|page|text)"
)

# A font or a style can be called after its owner, so its name may have only these words.
FONT_WORDS = words(
    """
    ms ui pro mt std light semibold medium bold black condensed narrow display text sans serif mono
    unicode symbol emoji math new neue nova aptos arial bahnschrift baskerville bodoni book antiqua
    bookman old style calibri cambria candara carlito caladea century gothic schoolbook comic
    consolas constantia corbel courier dejavu franklin futura garamond eb georgia gill helvetica
    impact inter lato liberation lucida console grande menlo merriweather microsoft monaco avenir
    montserrat noto cjk sc tc jp kr open opensymbol optima palatino linotype poppins roboto rockwell
    segoe source tahoma times roman trebuchet ubuntu verdana webdings wingdings batang dengxian
    lohit devanagari pingfang hiragino sitka tw cen andale thorndale albany cumberland nunito
    jhenghei malgun mangal meiryo mincho nirmala pmingliu simhei simsun yahei yu 宋体 黑体
    等线 微软雅黑 新細明體 ｍｓ 明朝 ゴシック 游明朝 游ゴシック 맑은 고딕
    """
)
STYLE_WORDS = words(
    """
    normal default paragraph font table no list heading title subtitle header footer caption char
    body text first indent block plain quote quotation intense subtle emphasis strong reference book
    spacing bullet number continue grid light medium dark colorful shading accent toc toa index of
    figures authorities contents footnote endnote annotation comment subject balloon hyperlink link
    followed followedhyperlink internet page line placeholder bibliography macro web html code
    preformatted date signature closing salutation note envelope address return revision mention
    unresolved characters anchor symbols label frame simple classic columns compact abstract source
    verbatim style interviewer interviewee participant respondent moderator speaker question answer
    transcript timestamp smart hashtag e mail message document map outline d effects professional
    elegant contemporary theme acronym cite definition keyboard sample typewriter variable z top
    bottom form
    """
)
WORD = re.compile(r"[^\W\d_]+|\d+")


def has_only(name: str, allowed: frozenset[str]) -> bool:
    found = WORD.findall(name.lower())
    return all(word in allowed or (word.isdigit() and len(word) < 5) for word in found)
