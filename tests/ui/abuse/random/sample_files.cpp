#include "tests/ui/abuse/random/sample_files.h"

#include "core/data/files.h"

#include <QDirIterator>

namespace faltung::test {

SampleFiles::SampleFiles(Dice& dice) : m_dice(dice) {
    const std::vector<std::tuple<QString, Shape, std::string>> arrays{{"curve.npy", {90}, ""},
                                                                      {"one.npy", {1}, ""},
                                                                      {"taps.csv", {3, 3}, ""},
                                                                      {"volume.npy", {6, 7, 8}, ""},
                                                                      {"colour.png", {20, 30, 3}, "yxc"},
                                                                      {"grey.jpg", {24, 16}, "yx"},
                                                                      {"film.tif", {3, 12, 9}, "tyx"},
                                                                      {"sky.fits", {33, 31}, "yx"},
                                                                      {"stereo.wav", {300, 2}, "xc"}};
    for (const auto& [name, shape, axes] : arrays) {
        const Array values = dice.noiseOf({elementCount(shape)}).reshaped(shape);
        writeFile(m_data.emplace_back(pathOf(name)).toStdString(), {.values = values, .axes = axes},
                  {.rangeRule = RangeRule::Rescale, .sampleRate = 8000});
    }
    addBytes("gaps.txt", "1 2 nan 4\n5 inf 7 8\n9 1 2 3\n");
    addBytes("ambiguous.csv", "1,5\n2,5\n3,5\n");
    addBytes("headless.raw", QByteArray(256, '\x3f'));
    addBytes("cut-short.png", "\x89PNG\r\n\x1a\n");
    m_data << pathOf("saved.faltung");

    addBytes("plan.cu",
             "cufftHandle plan;\ncufftPlan2d(&plan, 5, 4, CUFFT_R2C);\ncufftExecR2C(plan, a, b);\n");
    m_others << m_data.takeLast();
    // Copies, since the lab offers to save over what it has opened.
    for (QDirIterator file(RESOURCES, {"*.json"}, QDir::Files, QDirIterator::Subdirectories);
         file.hasNext();) {
        const QFileInfo original(file.next());
        QFile::copy(original.filePath(), m_others.emplace_back(pathOf(original.fileName())));
    }
    m_others.sort();
}

void SampleFiles::addBytes(const QString& name, const QByteArray& bytes) {
    QFile file(m_data.emplace_back(pathOf(name)));
    if (!file.open(QFile::WriteOnly) || file.write(bytes) < 0) {
        throw Error("cannot write " + name.toStdString());
    }
}

QString SampleFiles::anyData() {
    return m_dice.oneOf(m_data);
}

QString SampleFiles::anyFile() {
    return m_dice.oneOf(m_dice.oneIn(2) ? m_data : m_others);
}

QString SampleFiles::anyTarget() {
    return pathOf("saved." + m_dice.oneOf(QString("faltung npy png pdf fits tif wav csv json").split(' ')));
}

} // namespace faltung::test
