// Each character by itself. As PDF/A, this fails if no font has one of them.
#set text(font: "Libertinus Serif")
#sys.inputs.letters.codepoints().map(box).join(" ")
