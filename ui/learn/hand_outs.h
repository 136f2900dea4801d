#pragma once

// What a teacher takes out of Learn. Each asks for a file, and a failure is a notice of the session's.

#include <QString>

#include <functional>

class QWidget;

namespace faltung {

class Session;

/// Copies a lesson's file, and returns the copy's path; empty if there is none.
QString saveLessonCopy(const QString& lessonPath, Session& session, QWidget* host);

/// Saves what is on view as a project, which opens in Explore with the same instrument. Returns at once.
void saveStepAsProject(const QString& title, Session& session, QWidget* host,
                       const std::function<void(const QString& path)>& saved);

} // namespace faltung
