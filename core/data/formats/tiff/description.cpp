// TIFF knows only pages. What they mean is in the first page's description, in one of three dialects.

#include "core/data/formats/picture.h"
#include "core/data/formats/tiff/tiff_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>
#include <cmath>
#include <fmt/ranges.h>

namespace faltung::tiff {

namespace {

void addAxis(Stack& stack, char letter, Index size) {
    if (size > 1) {
        stack.axes += letter;
        stack.shape.push_back(size);
    }
}

AxisScale scaleWith(double step, QString unit) {
    unit = unit.trimmed().replace(u'\u03BC', u'µ').replace("\\u00B5", "µ");
    if (unit == "um" || unit.startsWith("micron")) {
        unit = "µm";
    } else if (unit == "sec") {
        unit = "s";
    }
    const bool isKnown = std::isfinite(step) && step > 0 && !unit.isEmpty() && !unit.startsWith("pixel");
    return isKnown ? AxisScale{step, unit.toStdString()} : AxisScale{};
}

/// The length of a pixel, in the unit that goes with the resolution. libtiff keeps that as a float, so the
/// digits that a float does not have are dropped.
double pixelLength(const File& file, std::uint32_t tag) {
    return QString::number(1.0 / file.tag<float>(tag), 'g', 7).toDouble();
}

void readImageJ(const QString& description, const File& file, Stack& stack) {
    QHash<QString, QString> fields;
    for (const QString& line : description.split('\n')) {
        fields[line.section('=', 0, 0)] = line.section('=', 1);
    }
    stack.isImageJ = true;
    addAxis(stack, 't', fields["frames"].toInt());
    addAxis(stack, 'z', fields["slices"].toInt());
    addAxis(stack, 'c', fields["channels"].toInt());
    if (stack.axes.empty()) {
        addAxis(stack, 'z', fields["images"].toInt());
    }
    stack.t = scaleWith(fields["finterval"].toDouble(), fields.value("tunit", "s"));
    if (const QString unit = fields["unit"]; !unit.isEmpty()) {
        stack.z = scaleWith(fields.value("spacing", "1").toDouble(), fields.value("zunit", unit));
        stack.y = scaleWith(pixelLength(file, TIFFTAG_YRESOLUTION), fields.value("yunit", unit));
        stack.x = scaleWith(pixelLength(file, TIFFTAG_XRESOLUTION), unit);
    }
}

void readOme(const QString& description, Index samplesPerPixel, Stack& stack) {
    QXmlStreamReader xml(description);
    while (!xml.atEnd() && xml.name() != u"Pixels") {
        xml.readNext();
    }
    const QXmlStreamAttributes pixels = xml.attributes();
    // The order is given fastest first, and SizeC counts a pixel's colours too.
    const std::string order = pixels.value("DimensionOrder").toLatin1().toStdString();
    for (auto letter = order.rbegin(); letter != order.rend() && order.size() == 5; ++letter) {
        if (std::string_view("TZC").find(*letter) != std::string_view::npos) {
            const Index size = pixels.value(QString("Size") + *letter).toInt();
            addAxis(stack, static_cast<char>(std::tolower(*letter)),
                    *letter == 'C' ? size / samplesPerPixel : size);
        }
    }
    const auto scale = [&](const QString& name, const QString& usualUnit) {
        const QString unit = pixels.value(name + "Unit").toString();
        return scaleWith(pixels.value(name).toDouble(), unit.isEmpty() ? usualUnit : unit);
    };
    stack.t = scale("TimeIncrement", "s");
    stack.z = scale("PhysicalSizeZ", "µm");
    stack.y = scale("PhysicalSizeY", "µm");
    stack.x = scale("PhysicalSizeX", "µm");
}

void readShaped(const QString& description, Stack& stack) {
    const QJsonObject object = QJsonDocument::fromJson(description.toUtf8()).object();
    for (const auto size : object["shape"].toArray()) {
        stack.arrayShape.push_back(size.toInteger());
    }
    stack.arrayAxes = object["axes"].toString().toLower().replace('s', 'c').toStdString();
}

/// One line of ASCII, whatever the unit's name holds.
std::string imageJUnit(std::string unit) {
    unit = unit == "µm" ? "um" : unit;
    std::erase_if(unit, [](unsigned char c) { return c < ' ' || c > '~'; });
    return unit;
}

} // namespace

Stack readStack(const File& file, Index samplesPerPixel) {
    Stack stack;
    const auto unit = file.tag<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    if (unit != RESUNIT_NONE) {
        const double metres = unit == RESUNIT_CENTIMETER ? 0.01 : 0.0254;
        stack.y = scaleFromResolution(file.tag<float>(TIFFTAG_YRESOLUTION) / metres);
        stack.x = scaleFromResolution(file.tag<float>(TIFFTAG_XRESOLUTION) / metres);
    }
    const QString description = QString::fromUtf8(file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""));
    if (description.startsWith("ImageJ=")) {
        readImageJ(description, file, stack);
    } else if (description.contains("openmicroscopy.org")) {
        readOme(description, samplesPerPixel, stack);
    } else if (description.startsWith('{')) {
        readShaped(description, stack);
    }
    return stack;
}

std::string describe(const Dataset& data, const Stack& stack) {
    if (!stack.isImageJ) {
        std::string axes = QString::fromStdString(data.axes).toUpper().toStdString();
        return fmt::format(R"({{"shape": [{}]{}}})", fmt::join(data.values.shape(), ", "),
                           axes.empty() ? "" : fmt::format(R"(, "axes": "{}")", axes));
    }
    // With a line "images=", ImageJ would skip the directories and expect all pixels in a row.
    std::string text = "ImageJ=1.11a\n";
    for (std::size_t axis = 0; axis < stack.axes.size(); ++axis) {
        const char letter = stack.axes[axis];
        text += fmt::format("{}={}\n",
                            letter == 't'   ? "frames"
                            : letter == 'z' ? "slices"
                                            : "channels",
                            stack.shape[axis]);
    }
    text += stack.axes.size() > 1 ? "hyperstack=true\n" : "";
    text += stack.axes.ends_with('c') ? "mode=composite\n" : "";
    if (!stack.x.unit.empty()) {
        text += fmt::format("unit={}\n", imageJUnit(stack.x.unit));
    }
    if (!stack.y.unit.empty() && stack.y.unit != stack.x.unit) {
        text += fmt::format("yunit={}\n", imageJUnit(stack.y.unit));
    }
    if (!stack.z.unit.empty()) {
        text += fmt::format("spacing={}\nzunit={}\n", stack.z.step, imageJUnit(stack.z.unit));
    }
    if (!stack.t.unit.empty()) {
        text += fmt::format("finterval={}\ntunit={}\n", stack.t.step,
                            stack.t.unit == "s" ? "sec" : imageJUnit(stack.t.unit));
    }
    return text;
}

} // namespace faltung::tiff
