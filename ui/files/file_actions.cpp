#include "ui/files/file_actions.h"

#include "core/data/files.h"
#include "ui/explore/render/pipeline.h"
#include "ui/explore/views/canvas.h"
#include "ui/kit/background.h"
#include "ui/kit/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>

namespace faltung {

namespace {

Role roleOfView(int view) {
    return view % 3 == kernelView ? Role::Kernel : Role::Signal;
}

Path pathOf(const QString& text) {
    return text.toStdU16String();
}

} // namespace

FileActions::FileActions(Session& session, QWidget* host)
    : QObject(host), m_session(session), m_host(host),
      m_paste(new QAction(tr("&Paste into the active view"), this)),
      m_saveMenu(new QMenu(tr("Save a s&tage"), host)) {
    for (const auto& [role, text, key] : {std::tuple{Role::Signal, tr("&Open a signal…"), "Ctrl+O"},
                                          {Role::Kernel, tr("Open a &kernel…"), "Ctrl+K"}}) {
        QAction* action = m_open.at(static_cast<int>(role)) = new QAction(themedIcon("open"), text, this);
        action->setShortcut({key});
        connect(action, &QAction::triggered, this, [this, action, which = role] {
            const QString path =
                QFileDialog::getOpenFileName(m_host, action->iconText(), {}, openFilters().c_str());
            if (!path.isEmpty()) {
                open(which, path);
            }
        });
    }
    for (int view = 0; view < viewCount; ++view) {
        QAction* action = m_saveMenu->addAction(titleOf(static_cast<Stage>(view)) + "…", this, [this, view] {
            const QString path =
                QFileDialog::getSaveFileName(m_host, tr("Save"), "result.npy", saveFilters().c_str());
            if (!path.isEmpty()) {
                save(view, path);
            }
        });
        action->setShortcut({view == resultView ? "Ctrl+E" : ""});
    }
    m_paste->setShortcut(QKeySequence::Paste);
    connect(m_paste, &QAction::triggered, this, [this] {
        take(roleOfView(m_session.settings().activeView), *QApplication::clipboard()->mimeData());
    });
    host->setAcceptDrops(true);
    host->installEventFilter(this);
}

void FileActions::fillMenus(const Menus& menus) {
    menus.file->addActions({m_open[0], m_open[1], m_saveMenu->menuAction()});
    menus.edit->addAction(m_paste);
}

bool FileActions::confirmClose() {
    return true;
}

void FileActions::openArguments(const QStringList& arguments) {
    for (int i = 0; i < arguments.size(); ++i) {
        const std::string text = arguments[i].toStdString();
        if (isGeneratorSpec(text) && !QFile::exists(arguments[i])) {
            const Source source{parseGenerator(text)};
            m_session.document().edit(
                tr("Open"), [&](Scene& scene) { scene.replaceSource(static_cast<Role>(i), source); });
        } else {
            open(static_cast<Role>(i), arguments[i]);
        }
    }
}

void FileActions::open(Role role, const QString& path) {
    load(role, [path] { return readFile(pathOf(path)); });
}

void FileActions::take(Role role, const QMimeData& data) {
    const QList<QUrl> urls = data.urls();
    if (!urls.isEmpty() && urls.front().isLocalFile()) {
        open(urls.size() > 1 ? Role::Signal : role, urls[0].toLocalFile());
        if (urls.size() > 1) {
            open(Role::Kernel, urls[1].toLocalFile());
        }
    } else if (data.hasText() && (!data.hasImage() || urls.isEmpty())) {
        load(role, [text = data.text().toStdString()] { return parseText(text); });
    } else if (data.hasImage()) {
        load(role, [image = data.imageData().value<QImage>()] { return datasetOf(image); });
    } else {
        emit m_session.notice(tr("There is no file, picture or text to take."));
    }
}

void FileActions::load(Role role, const std::function<Dataset()>& read) {
    const auto index = static_cast<int>(role);
    runInBackground(
        this, read,
        [this, role, index, number = ++m_loads.at(index)](Dataset data) {
            if (number == m_loads.at(index)) {
                const QString name = QString::fromStdString(data.name);
                m_session.document().edit(tr("Open %1").arg(name), [&](Scene& scene) {
                    scene.replaceSource(role, Source::of(std::move(data)));
                });
            }
        },
        [this](const std::exception_ptr& failure) { report(failure); });
}

void FileActions::save(int view, const QString& path) {
    m_session.worker().post(
        [this, path, stage = m_session.settings().stageOf(view),
         layout = m_session.settings().layout](Pipeline& pipeline) {
            writeFile(pathOf(path), pipeline.exportStage(stage, layout));
            return [this, path] { emit saved(path); };
        },
        [this](const std::exception_ptr& failure) { report(failure); });
}

void FileActions::report(const std::exception_ptr& failure) {
    emit m_session.notice(messageOf(failure));
}

bool FileActions::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (m_session.canvas() == nullptr ||
        (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop)) {
        return false;
    }
    auto* drop = static_cast<QDropEvent*>(event);
    drop->setDropAction(Qt::CopyAction);
    drop->accept();
    if (event->type() == QEvent::Drop) {
        const Tile* tile = m_session.canvas()->tileAt(m_session.canvas()->mapFrom(m_host, drop->position()));
        take(tile == nullptr ? Role::Signal : roleOfView(tile->view), *drop->mimeData());
    }
    return true;
}

} // namespace faltung
